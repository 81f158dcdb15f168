// Runs the path of a Choice that is cheapest for each run's values. The path's own steps run within
// its units, so the choice costs a parallel scan nothing.
#include "execution/executor/operators.h"
#include "sql/physical/path_chooser.h"

namespace bennu {
namespace {

class ChoiceSource final : public Source {
 public:
  ChoiceSource(const plan::Choice& choice, std::vector<PipelinePtr> paths, NodeProfile* profile)
      : paths_(std::move(paths)),
        context_(paths_.front()->context()),
        chooser_(choice, context_.run),
        profile_(profile) {}

  void open() override {
    const Verdict verdict = chooser_.choose(*context_.point.edition, *context_.cancellation);
    if (profile_) profile_->verdict = verdict;
    chosen_ = verdict.path;
    paths_[chosen_]->open();
  }

  void close() noexcept override { paths_[chosen_]->close(); }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<PathReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return paths_[chosen_]->source().isParallel(); }

  void follow(const RunningFilter& filter) override {
    for (const PipelinePtr& path : paths_) path->source().follow(filter);
  }

 private:
  class PathReader final : public Reader {
   public:
    explicit PathReader(ChoiceSource& source) : source_(source), lanes_(source.paths_.size()) {}

    bool takeUnit() override {
      std::unique_ptr<Pipeline::Lane>& lane = lanes_[source_.chosen_];
      if (!lane) lane = std::make_unique<Pipeline::Lane>(*source_.paths_[source_.chosen_]);
      return lane->takeUnit();
    }
    const Batch* read() override { return lanes_[source_.chosen_]->next(); }
    void stop() noexcept override {
      if (lanes_[source_.chosen_]) lanes_[source_.chosen_]->stop();
    }
    [[nodiscard]] std::size_t effort() const override {
      return lanes_[source_.chosen_] ? lanes_[source_.chosen_]->effort() : 0;
    }

   private:
    ChoiceSource& source_;
    std::vector<std::unique_ptr<Pipeline::Lane>> lanes_;
  };

  std::vector<PipelinePtr> paths_;
  ExecutionContext& context_;
  PathChooser chooser_;
  NodeProfile* profile_;
  std::size_t chosen_ = 0;
};

}  // namespace

std::unique_ptr<Source> makeChoice(const plan::Choice& choice, std::vector<PipelinePtr> paths,
                                   NodeProfile* profile) {
  return std::make_unique<ChoiceSource>(choice, std::move(paths), profile);
}

}  // namespace bennu
