// UNION ALL: the units of each input in turn, so that threads can share the work of all.
#include "execution/executor/operators.h"

namespace bennu {
namespace {

class AppendSource final : public Source {
 public:
  explicit AppendSource(std::vector<PipelinePtr> inputs) : inputs_(std::move(inputs)) {}

  void open() override {
    current_ = 0;
    for (const PipelinePtr& input : inputs_) input->open();
  }
  void close() noexcept override {
    for (const PipelinePtr& input : inputs_) input->close();
  }
  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<InputReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return true; }

 private:
  class InputReader final : public Reader {
   public:
    explicit InputReader(AppendSource& source) : source_(source), lanes_(source.inputs_.size()) {}

    bool takeUnit() override {
      for (std::size_t& input = source_.current_; input < lanes_.size(); ++input) {
        if (!lanes_[input])
          lanes_[input] = std::make_unique<Pipeline::Lane>(*source_.inputs_[input]);
        lane_ = lanes_[input].get();
        if (lane_->takeUnit()) return true;
      }
      return false;
    }

    const Batch* read() override { return lane_->next(); }

    void stop() noexcept override {
      for (const std::unique_ptr<Pipeline::Lane>& lane : lanes_) {
        if (lane) lane->stop();
      }
    }

    [[nodiscard]] std::size_t effort() const override { return lane_ ? lane_->effort() : 0; }

   private:
    AppendSource& source_;
    std::vector<std::unique_ptr<Pipeline::Lane>> lanes_;
    Pipeline::Lane* lane_ = nullptr;
  };

  std::vector<PipelinePtr> inputs_;
  std::size_t current_ = 0;
};

}  // namespace

std::unique_ptr<Source> makeAppend(std::vector<PipelinePtr> inputs) {
  return std::make_unique<AppendSource>(std::move(inputs));
}

}  // namespace bennu
