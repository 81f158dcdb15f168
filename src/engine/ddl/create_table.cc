#include <algorithm>
#include <optional>

#include "engine/ddl/column_definition.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/parquet_tables.h"
#include "engine/ddl/partitioning.h"
#include "engine/ddl/table_properties.h"
#include "engine/statement/compiled_statement.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/write_binder.h"

namespace bennu {
namespace {

using Definitions = std::vector<ast::ColumnDefinition>;

DataType storable(const DataType& type) {
  if (type.isArray()) return DataType::arrayOf(storable(type.elementType()));
  return type.isNull() ? TypeId::Varchar : type;
}

Definitions definitionsFor(std::span<const ResultColumn> columns, Position at) {
  Definitions definitions;
  for (const ResultColumn& column : columns) {
    definitions.push_back({.column = {.name = {column.label, at}}, .type = storable(column.type)});
  }
  return definitions;
}

// Fills the table of a CREATE TABLE ... AS. The query reads in the connection's transaction, and
// its rows are committed straight into the new table, which no other connection can see yet.
// Returns whether that was a bulk commit.
bool fill(const CommandContext& context, SchemaChange& change, const TablePtr& table,
          BindContext& binding, BoundQuery query, std::span<const ast::ColumnName> columns,
          ReadPoint point) {
  Engine& engine = context.session.engine();
  CompiledStatement statement(context.session, *point.version, binding,
                              bindInsertSelect(binding, table, std::move(query), columns));
  Transaction filling(engine.catalogManager(), engine.locks(), engine.memory());
  filling.markOneStatement();
  statement.prepareRun(std::move(point), context.binds, context.cancellation);
  context.outcome.count = statement.runWrite(filling, {change.draft(), nullptr}).count;
  const bool isBulk = filling.isBulk();
  // Publishing the schema change syncs the log, which makes these rows durable too.
  filling.commitInto(*change.draft(), Durability::Process);
  return isBulk;
}

}  // namespace

void execute(const CommandContext& context, const ast::CreateTable& create) {
  const Position at = create.table.name.position;
  context.requireNoTenant(at, "create a table", ErrorCode::TenantCreatesTable);
  if (create.query && context.session.settings().asOf)
    failAt(at, ErrorCode::NotSupported, "CREATE TABLE ... AS cannot be used with CurrentSCN.");
  SchemaChange change = context.beginChange();
  Table table{.name = context.bindContext(change.catalog()).qualify(create.table),
              .options = {.isImmutable = create.isImmutable}};
  if (!isNameFree(change.catalog(), table.ownedName(), at, create.ifNotExists)) return;
  chooseTableKind(context, create, table);
  applyTableProperties(context, create.properties, PropertyMoment::Creation, table);
  checkSplitPoints(context, create.splitPoints);

  const ReadPoint point =
      create.query ? context.session.transaction().readPoint(true) : ReadPoint{change.draft()};
  BindContext binding = context.bindContext(point.version->catalog);
  std::optional<BoundQuery> query;
  if (create.query) query = bindOutermostQuery(binding, *create.query);
  const Definitions definitions =
      query && create.columns.empty() ? definitionsFor(query->columns, at) : create.columns;
  table.id = change.newTableId();
  if (!table.is<BaseTable>()) {
    defineParquetTable(context, change.catalog(), create, definitions, table);
  } else {
    defineColumns(context, table, definitions, declaredKey(create.columns, create.primaryKeys));
    definePartitions(context, create.storage, table);
  }
  table.layout.store = change.newStore(table);
  finishProperties(context, change, nullptr, table);
  const TablePtr created = change.define(std::move(table));
  // Name the target columns, because partition columns come last in the table wherever they are in
  // the query.
  std::vector<ast::ColumnName> filled;
  for (std::size_t i = 0; create.columns.empty() && i < definitions.size(); ++i)
    filled.push_back(definitions[i].column);
  const bool isLoaded =
      query && fill(context, change, created, binding, std::move(*query), filled, point);
  context.publish(change);
  if (created->is<ExternalTable>())
    countExternalRows(context, *change.draft(), *created, /*isSample=*/true);
  if (isLoaded) context.session.sealLoaded(created->id, context.cancellation);
}

}  // namespace bennu
