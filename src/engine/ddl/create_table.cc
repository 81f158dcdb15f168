#include <algorithm>
#include <optional>

#include "engine/ddl/column_definition.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/defaults.h"
#include "engine/ddl/parquet_tables.h"
#include "engine/ddl/partitioning.h"
#include "engine/ddl/table_properties.h"
#include "engine/statement/compiled_statement.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/write_binder.h"

namespace bennu {
namespace {

using Definitions = std::vector<ast::ColumnDefinition>;

DataType storable(const DataType& type) {
  if (type.isArray()) return DataType::arrayOf(storable(type.elementType()));
  DataType stored = type.isNull() ? TypeId::Varchar : type;
  if (stored.domain != Domain::Varchar) stored.domain = Domain::None;
  return stored;
}

Definitions definitionsFor(std::span<const ResultColumn> columns, Position at) {
  Definitions definitions;
  for (const ResultColumn& column : columns) {
    definitions.push_back({.column = {.name = {column.label, at}}, .type = storable(column.type)});
  }
  return definitions;
}

Table namedTable(const CommandContext& context, const ast::CreateTable& create) {
  const Position at = create.table.name.position;
  Table table{.name = context.ownedName(create.table).name,
              .options = {.isImmutable = create.isImmutable}};
  if (!create.isTemporary && table.name.schema != temporarySchema) {
    if (create.onCommit)
      failAt(at, ErrorCode::NotSupported, "ON COMMIT is only for a TEMPORARY table.");
    return table;
  }
  if (create.table.schema.value_or(std::string(temporarySchema)) != temporarySchema)
    failAt(at, ErrorCode::ChangeNotAllowed,
           "A temporary table is in the schema {}, and can be in no other.", temporarySchema);
  table.name.schema = temporarySchema;
  table.temporary = create.onCommit.value_or(OnCommit::PreserveRows);
  table.options.disablesLogSync = true;
  return table;
}

// Returns the point at which CREATE TABLE ... AS reads. It has the catalog that `change` starts
// from.
ReadPoint pointOfQuery(Transaction& transaction, const SchemaChange& change) {
  transaction.followOwnSchemaChange();
  ReadPoint point = transaction.readPoint(/*needsSnapshot=*/true);
  if (point.version->catalog.versionNumber() != change.before()->catalog.versionNumber())
    throw StatementRestart();
  return point;
}

void defineIdentities(const CommandContext& context, SchemaChange& change,
                      const Definitions& definitions, Table& table) {
  for (const ast::ColumnDefinition& definition : definitions) {
    if (!definition.identity) continue;
    Column& column = resolveColumnToChange(table, definition.column);
    addIdentity(context, change, table, column, *definition.identity,
                definition.column.name.position);
  }
}

}  // namespace

void execute(const CommandContext& context, const ast::CreateTable& create) {
  const Position at = create.table.name.position;
  context.requireNoTenant(at, "create a table", ErrorCode::TenantCreatesTable);
  if (create.query && context.session.settings().asOf)
    failAt(at, ErrorCode::NotSupported, "CREATE TABLE ... AS cannot be used with CurrentSCN.");
  SchemaChange change = context.beginChange();
  Table table = namedTable(context, create);
  if (!isNameFree(change.catalog(), table.ownedName(), at, create.ifNotExists)) return;
  table.details = context.detailsOfNew(change.catalog(), table.name, at);
  chooseTableKind(context, create, table);
  if (table.temporary && (!table.is<BaseTable>() || create.storage.rangeLevel))
    failAt(at, ErrorCode::NotSupported,
           "A temporary table cannot be stored as Parquet, or have range partitions.");
  if (table.is<ParquetTable>() && !table.folder.root.empty())
    change.lockName(lock_keys::Namespace::Folders, {"", {"", "LOCATION"}});
  applyTableProperties(context, create.properties, PropertyMoment::Creation, table);
  checkSplitPoints(context, create.splitPoints);

  ReadPoint point = create.query ? pointOfQuery(context.transaction(), change) : ReadPoint();
  BindContext binding = context.bindContext(change.catalog());
  binding.mayLockRows = true;
  std::optional<BoundQuery> query;
  if (create.query)
    query = create.columns.empty()
                ? withResultTypes(binding, bindOutermostQuery(binding, *create.query))
                : bindOutermostQuery(binding, *create.query);
  const Definitions definitions =
      query && create.columns.empty() ? definitionsFor(query->columns, at) : create.columns;
  table.id = change.newId();
  if (!table.is<BaseTable>()) {
    defineParquetTable(context, change.catalog(), create, definitions, table);
  } else {
    defineColumns(context, table, definitions, declaredKey(create.columns, create.primaryKeys));
    definePartitions(context, create.storage, table);
    defineIdentities(context, change, definitions, table);
  }
  table.layout.store = change.newStore(table);
  finishProperties(context, change, nullptr, table);
  const TableId id = change.define(std::move(table))->id;
  // The table has no rows yet to try its constraints on.
  (void)addConstraints(context, change, id, constraintsOf(create.columns, create.constraints));
  context.apply(change);
  const TablePtr created = change.catalog().shareTable(id);
  if (created->is<ExternalTable>()) {
    context.afterCommit([id](Session& session) {
      CatalogManager& manager = session.engine().catalogManager();
      const CatalogVersionPtr version = manager.current();
      if (const Table* external = version->catalog.findTable(id))
        countExternalRows(manager, session.transaction().cancellation(), *version, *external,
                          /*isSample=*/true);
    });
  }
  if (!query) return;

  // Name the target columns, because partition columns come last in the table wherever they are in
  // the query.
  std::vector<ast::ColumnName> filled;
  for (std::size_t i = 0; create.columns.empty() && i < definitions.size(); ++i)
    filled.push_back(definitions[i].column);
  if (context.isImmediate) context.transaction().markOneStatement();
  const CatalogVersionPtr version = point.version;
  CompiledStatement fill(context.session, *version, binding,
                         bindInsertSelect(binding, created, std::move(*query), filled));
  fill.prepareRun(std::move(point), context.binds, context.cancellation);
  context.outcome.count = fill.runWrite(context.transaction().latestPoint()).count;
}

}  // namespace bennu
