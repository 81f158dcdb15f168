#pragma once

#include <functional>
#include <memory>

#include "engine/database/session.h"

namespace bennu {

// One attempt at running a pipeline, on a session of its own. It lasts until something fails.
class PipelineTask {
 public:
  using Reporter = std::function<void(const PipelineStatus&)>;

  // The engine and the cancellation must outlive the task.
  PipelineTask(Engine& engine, const ListedPipeline& pipeline, const Cancellation& cancellation,
               Reporter report);

  [[nodiscard]] Session& session() const { return *session_; }
  [[nodiscard]] Engine& engine() const { return session_->engine(); }
  [[nodiscard]] const PipelineDefinition& pipeline() const { return pipeline_; }
  [[nodiscard]] const Cancellation& cancellation() const { return cancellation_; }
  [[nodiscard]] const PipelineProgress& progress() const { return progress_; }
  // Returns whether the pipeline should pass over messages or changes that are no longer there.
  [[nodiscard]] bool skipsMissing() const { return progress_.skipsTaken < pipeline_.skipsAllowed; }

  // Returns the pipeline's table in a version of the catalog. Throws Cancelled if the task should
  // end, as it should once its pipeline is gone.
  [[nodiscard]] TablePtr tableIn(const CatalogVersion& version) const;
  // Returns the memory that one batch of messages may take.
  [[nodiscard]] std::size_t batchBytes() const;

  // Commits `progress` together with what `write` writes. That may be called more than once.
  void commit(PipelineProgress progress, absl::FunctionRef<void()> write = [] {});
  void report(const PipelineStatus& status) const { report_(status); }

 private:
  TableId table_;
  PipelineDefinition pipeline_;
  const Cancellation& cancellation_;
  Reporter report_;
  std::unique_ptr<Session> session_;
  PipelineProgress progress_;
};

// Returns a session in which a pipeline's statements mean what they meant when it was made. The
// engine must outlive it.
[[nodiscard]] std::unique_ptr<Session> sessionFor(Engine& engine,
                                                  const PipelineDefinition& pipeline);

// These run until they throw.
[[noreturn]] void consumeTopic(PipelineTask& task);
[[noreturn]] void publishStream(PipelineTask& task);

}  // namespace bennu
