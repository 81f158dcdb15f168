// Implements UNION ALL. It hands out the morsels of each input in turn, so that threads can share
// the work of all the inputs.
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
    explicit InputReader(AppendSource& source) : source_(source), workers_(source.inputs_.size()) {}

    bool takeMorsel() override {
      for (std::size_t& input = source_.current_; input < workers_.size(); ++input) {
        if (!workers_[input])
          workers_[input] = std::make_unique<Pipeline::Worker>(*source_.inputs_[input]);
        worker_ = workers_[input].get();
        if (worker_->takeMorsel()) return true;
      }
      return false;
    }

    const Batch* read() override { return worker_->next(); }

    void stop() noexcept override {
      for (const std::unique_ptr<Pipeline::Worker>& worker : workers_) {
        if (worker) worker->stop();
      }
    }

    [[nodiscard]] std::size_t rowsExamined() const override {
      return worker_ ? worker_->rowsExamined() : 0;
    }

   private:
    AppendSource& source_;
    std::vector<std::unique_ptr<Pipeline::Worker>> workers_;
    Pipeline::Worker* worker_ = nullptr;
  };

  std::vector<PipelinePtr> inputs_;
  std::size_t current_ = 0;
};

}  // namespace

std::unique_ptr<Source> makeAppend(std::vector<PipelinePtr> inputs) {
  return std::make_unique<AppendSource>(std::move(inputs));
}

}  // namespace bennu
