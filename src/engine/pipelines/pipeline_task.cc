#include "engine/pipelines/pipeline_task.h"

#include <algorithm>
#include <utility>

namespace bennu {

// The log need not be synced, because a loss of power takes the offsets back together with the
// rows. The session does not own the engine, which would then never close.
std::unique_ptr<Session> sessionFor(Engine& engine, const PipelineDefinition& pipeline) {
  auto session =
      std::make_unique<Session>(std::shared_ptr<Engine>(std::shared_ptr<void>(), &engine),
                                SessionSettings{.autoCommit = true,
                                                .dialect = pipeline.origin.dialect,
                                                .durability = Durability::Process,
                                                .schema = pipeline.schema});
  if (!pipeline.origin.timeZone.empty()) session->setInitial("TimeZone", pipeline.origin.timeZone);
  return session;
}

PipelineTask::PipelineTask(Engine& engine, const ListedPipeline& pipeline,
                           const Cancellation& cancellation, Reporter report)
    : table_(pipeline.table->id),
      pipeline_(*pipeline.definition),
      cancellation_(cancellation),
      report_(std::move(report)),
      session_(sessionFor(engine, pipeline_)),
      progress_(PipelineProgress::read(engine.storage().metadata(), pipeline_.id)) {}

TablePtr PipelineTask::tableIn(const CatalogVersion& version) const {
  cancellation_.check();
  engine().requireClaim();
  TablePtr table = version.catalog.shareTable(table_);
  if (!table || std::ranges::count(table->pipelines, pipeline_.id, &PipelineDefinition::id) == 0)
    fail(ErrorCode::Cancelled, "The pipeline has been dropped.");
  return table;
}

std::size_t PipelineTask::batchBytes() const {
  return std::clamp(engine().memory().limit() / 32, std::size_t{256} << 10, std::size_t{32} << 20);
}

void PipelineTask::commit(PipelineProgress progress, absl::FunctionRef<void()> write) {
  (void)session_->block().write(cancellation_, /*isAlone=*/false, [&] {
    write();
    session_->transaction().putRecord(PipelineProgress::keyOf(pipeline_.id), progress.encode());
  });
  progress_ = std::move(progress);
}

}  // namespace bennu
