#include "engine/pipelines/pipeline_statements.h"

#include <algorithm>
#include <set>

#include "engine/pipelines/message_writer.h"
#include "engine/pipelines/pipeline_options.h"
#include "engine/pipelines/pipeline_task.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

// Begins a change to the pipeline of this name. A pipeline reaches the network, files and variables
// of the process, and runs with every privilege.
void lockPipeline(const CommandContext& context, SchemaChange& change, const ast::Name& name) {
  context.requirePrivilege(name.position, "A pipeline");
  context.requireNoTenant(name.position, "manage pipelines");
  context.requireScnNotInPast(name.position);
  change.lockName(lock_keys::Namespace::Pipelines, {"", {"", name.text}});
}

std::optional<ListedPipeline> findPipeline(const Catalog& catalog, const ast::Name& name) {
  for (const ListedPipeline& pipeline : listPipelines(catalog)) {
    if (pipeline.definition->name == name.text) return pipeline;
  }
  return std::nullopt;
}

[[noreturn]] void failNoPipeline(const ast::Name& name) {
  failAt(name.position, ErrorCode::PipelineNotFound, "There is no pipeline {}.",
         quoteIfNeeded(name.text));
}

void requireSuitable(const Table& table, const ast::CreatePipeline& create,
                     const PipelineDefinition& pipeline) {
  const auto refuseIf = [&](bool isWrong, std::string_view reason) {
    if (isWrong) failAt(create.table.name.position, ErrorCode::NotSupported, "{}.", reason);
  };
  if (create.isToKafka)
    return refuseIf(!table.is<StreamDefinition>(),
                    "A pipeline into Kafka reads a change stream, which CREATE CDC makes");
  refuseIf(!table.is<BaseTable>() || table.temporary,
           "A pipeline from Kafka writes to a permanent table that is not stored as Parquet");
  refuseIf(!create.fields.empty() && create.query.empty(),
           "A list of fields needs a query that turns them into columns");
  refuseIf(pipeline.format == PipelineDefinition::Format::Debezium &&
               (table.hasRowId() || !create.query.empty()),
           "FORMAT DEBEZIUM deletes rows by their keys, so it needs a table with a primary key, "
           "and takes no query");
}

void requireDistinct(const std::vector<ast::Name>& names) {
  std::set<std::string> seen;
  for (const ast::Name& name : names) {
    if (!seen.insert(name.text).second)
      failAt(name.position, ErrorCode::DuplicateColumn, "{} is named twice.",
             quoteIfNeeded(name.text));
  }
}

// Wherever columns are matched by position, they are fixed now, so that adding one to the table
// leaves the pipeline as it is.
std::vector<ColumnId> columnsWrittenBy(const ast::CreatePipeline& create, const Table& table,
                                       PipelineDefinition::Format format) {
  requireDistinct(create.columns);
  std::vector<ColumnId> columns;
  for (const ast::Name& name : create.columns)
    columns.push_back(resolveColumn(table, {.name = name}).id);
  if (columns.empty() && (format == PipelineDefinition::Format::Csv || !create.query.empty())) {
    for (const Column* column : table.visibleColumns()) columns.push_back(column->id);
  }
  return columns;
}

std::vector<PipelineDefinition::Field> fieldsReadBy(const ast::CreatePipeline& create,
                                                    const Table& table,
                                                    std::span<const ColumnId> written) {
  std::vector<PipelineDefinition::Field> fields;
  std::vector<ast::Name> names;
  for (const auto& [name, type] : create.fields) {
    if (MessageRows::isOriginColumn(name.text))
      failAt(name.position, ErrorCode::DuplicateColumn, "MESSAGES already has a column {}.",
             name.text);
    fields.push_back({name.text, type});
    names.push_back(name);
  }
  requireDistinct(names);
  if (!fields.empty()) return fields;
  for (const ColumnId id : written) {
    const Column& column = table.column(id);
    if (!MessageRows::isOriginColumn(column.name)) fields.push_back({column.name, column.type});
  }
  return fields;
}

PipelineDefinition definePipeline(const CommandContext& context, const ast::CreatePipeline& create,
                                  const Table& table) {
  PipelineDefinition pipeline{.name = create.name.text, .query = create.query};
  applyPipelineOptions(context, create, pipeline);
  requireSuitable(table, create, pipeline);
  if (create.isToKafka) return pipeline;
  pipeline.columns = columnsWrittenBy(create, table, pipeline.format);
  if (create.query.empty()) return pipeline;
  pipeline.fields = fieldsReadBy(create, table, pipeline.columns);
  pipeline.schema = context.schema();
  pipeline.origin = context.session.textOrigin();
  return pipeline;
}

}  // namespace

void execute(const CommandContext& context, const ast::CreatePipeline& create) {
  SchemaChange change = context.beginChange();
  lockPipeline(context, change, create.name);
  (void)kafka::library();
  if (findPipeline(change.catalog(), create.name)) {
    if (create.ifNotExists) return;
    failAt(create.name.position, ErrorCode::PipelineExists, "There is already a pipeline {}.",
           quoteIfNeeded(create.name.text));
  }
  const TablePtr named = resolveTableOrView(context.bindContext(change.catalog()), create.table);
  PipelineDefinition pipeline = definePipeline(context, create, *named);
  (void)kafka::readPassword(pipeline.topic);
  if (!create.isToKafka)
    (void)MessageWriter(*sessionFor(context.session.engine(), pipeline), change.catalog(), named,
                        pipeline);

  pipeline.id = change.newId();
  Table table = *named;
  table.pipelines.push_back(std::move(pipeline));
  change.put(std::move(table));
  context.apply(change);
  context.afterCommit([](Session& session) { session.engine().pipelines().refresh(); });
}

void execute(const CommandContext& context, const ast::AlterPipeline& alter) {
  using enum ast::AlterPipeline::Action;
  SchemaChange change = context.beginChange();
  lockPipeline(context, change, alter.name);
  const std::optional<ListedPipeline> found = findPipeline(change.catalog(), alter.name);
  if (!found) failNoPipeline(alter.name);
  const PipelineId id = found->definition->id;
  if (alter.action == ClearErrors) {
    context.apply(change);
    return context.afterCommit([id](Session& session) {
      removeBadMessages(session.engine().catalogManager().storage(), id);
    });
  }

  Table table = *found->table;
  PipelineDefinition& pipeline = *std::ranges::find(table.pipelines, id, &PipelineDefinition::id);
  pipeline.isPaused = alter.action == Pause;
  if (alter.action == ResumeSkippingMissing) ++pipeline.skipsAllowed;
  change.put(std::move(table));
  context.apply(change);
  context.afterCommit([id](Session& session) { session.engine().pipelines().restart(id); });
}

void execute(const CommandContext& context, const ast::DropPipeline& drop) {
  SchemaChange change = context.beginChange();
  lockPipeline(context, change, drop.name);
  const std::optional<ListedPipeline> found = findPipeline(change.catalog(), drop.name);
  if (!found && drop.ifExists) return;
  if (!found) failNoPipeline(drop.name);
  Table table = *found->table;
  std::erase_if(table.pipelines,
                [&](const PipelineDefinition& each) { return each.name == drop.name.text; });
  change.put(std::move(table));
  context.apply(change);
  context.afterCommit([](Session& session) { session.engine().pipelines().refresh(); });
}

}  // namespace bennu
