// Runs whichever path of a plan::Choice is cheapest for the values of each execution. The path's
// own steps run within this source's morsels, so a parallel scan stays parallel.
#include "execution/scan/access_paths.h"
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
    const PathChoice pathChoice = chooser_.choose(*context_.point.version, *context_.cancellation);
    if (profile_) profile_->pathChoice = pathChoice;
    chosen_ = pathChoice.path;
    paths_[chosen_]->open();
  }

  void close() noexcept override { paths_[chosen_]->close(); }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<PathReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return paths_[chosen_]->source().isParallel(); }

  void setTopNFilter(const TopNFilter& filter) override {
    for (const PipelinePtr& path : paths_) path->source().setTopNFilter(filter);
  }

 private:
  class PathReader final : public Reader {
   public:
    explicit PathReader(ChoiceSource& source) : source_(source), workers_(source.paths_.size()) {}

    bool takeMorsel() override {
      std::unique_ptr<Pipeline::Worker>& worker = workers_[source_.chosen_];
      if (!worker) worker = std::make_unique<Pipeline::Worker>(*source_.paths_[source_.chosen_]);
      return worker->takeMorsel();
    }
    const Batch* read() override { return workers_[source_.chosen_]->next(); }
    void stop() noexcept override {
      if (workers_[source_.chosen_]) workers_[source_.chosen_]->stop();
    }
    [[nodiscard]] std::size_t rowsExamined() const override {
      return workers_[source_.chosen_] ? workers_[source_.chosen_]->rowsExamined() : 0;
    }

   private:
    ChoiceSource& source_;
    std::vector<std::unique_ptr<Pipeline::Worker>> workers_;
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
