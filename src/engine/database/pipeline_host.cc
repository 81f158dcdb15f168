#include "engine/database/pipeline_host.h"

#include <array>

#include "engine/database/engine.h"

namespace bennu {

std::string_view nameOf(PipelineStatus::State state) {
  constexpr auto names = std::to_array<std::string_view>(
      {"STARTING", "RUNNING", "WAITING", "FAILED", "PAUSED", "INACTIVE"});
  return names.at(static_cast<std::size_t>(state));
}

std::vector<PipelineReport> reportPipelines(Engine& engine) {
  const CatalogVersionPtr version = engine.catalogManager().current();
  const KeySpace& metadata = engine.catalogManager().sourceOf(*version).storage().metadata();
  std::vector<PipelineReport> reports;
  for (const ListedPipeline& pipeline : listPipelines(version->catalog)) {
    const PipelineId id = pipeline.definition->id;
    const PipelineStatus idle{pipeline.definition->isPaused ? PipelineStatus::State::Paused
                                                            : PipelineStatus::State::Inactive};
    reports.push_back({pipeline, engine.pipelines().statusOf(id).value_or(idle),
                       PipelineProgress::read(metadata, id)});
  }
  return reports;
}

void addPipelineRows(NamedRows& rows, Engine& engine) {
  constexpr auto formats = std::to_array<std::string_view>({"JSON", "CSV", "DEBEZIUM"});
  for (const auto& [pipeline, status, progress] : reportPipelines(engine)) {
    const PipelineDefinition& definition = *pipeline.definition;
    rows.add(
        {{"PIPELINE_NAME", Value(definition.name)},
         {"STATE", Value(nameOf(status.state))},
         {"LAG", status.lag ? Value(*status.lag) : Value()},
         {"MESSAGES", cells::number(progress.messages)},
         {"BAD_MESSAGES", cells::number(progress.badMessages)},
         {"LAST_ERROR", cells::textOrNull(status.error)},
         {"DIRECTION", Value(pipeline.table->is<StreamDefinition>() ? "TO KAFKA" : "FROM KAFKA")},
         {"TABLE_SCHEM", cells::textOrNull(pipeline.table->name.schema)},
         {"TABLE_NAME", Value(pipeline.table->name.name)},
         {"BROKERS", Value(definition.topic.brokers)},
         {"TOPIC", Value(definition.topic.name)},
         {"FORMAT", Value(formats.at(static_cast<std::size_t>(definition.format)))},
         {"QUERY", cells::textOrNull(definition.query)}});
  }
}

}  // namespace bennu
