// DROP TABLE, DISCARD TEMP and TRUNCATE TABLE. They drop whole stores, so their cost does not
// depend on the number of rows.
#include <algorithm>
#include <map>

#include "base/common/postgres_states.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/defaults.h"
#include "engine/ddl/streams.h"
#include "engine/ddl/table_rewrite.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

void dropTable(SchemaChange& change, Table table, bool cascades, Position at) {
  change.excludeWriters(table);
  dropViewsOn(change, table, cascades, at);
  dropStreamOf(change, table, cascades, at);
  for (Column& column : table.columns) dropIdentity(change, column);
  change.remove(*change.catalog().shareTable(table.id));
}

TablePtr tableToTruncate(const CommandContext& context, const Catalog& catalog,
                         const ast::TableName& name) {
  const Position at = name.name.position;
  TablePtr table = resolveTableOrView(context.bindContext(catalog), name, privileges::truncate);
  if (table->is<SystemTable>())
    failAt(at, ErrorCode::TruncateSystemTable, "{} is read-only.", table->name.toSql());
  if (table->is<ViewDefinition>())
    failAt(at, ErrorCode::TruncateView, "{} is a view. Empty it with DELETE.", table->name.toSql());
  context.requireNoTenant(at, "truncate a table", ErrorCode::TenantTruncates);
  return table;
}

// Returns the tables that are named, and with CASCADE those that refer to them.
std::map<TableId, TablePtr> tablesToTruncate(const CommandContext& context, const Catalog& catalog,
                                             const ast::TruncateTable& truncate) {
  std::map<TableId, TablePtr> tables;
  std::vector<TablePtr> unvisited;
  for (const ast::TableName& name : truncate.tables) {
    const TablePtr& table = unvisited.emplace_back(tableToTruncate(context, catalog, name));
    tables[table->id] = table;
  }
  while (!unvisited.empty()) {
    const TablePtr parent = std::move(unvisited.back());
    unvisited.pop_back();
    for (const auto& [child, key] : catalog.referencesTo(parent->id)) {
      if (!tables.emplace(child->id, child).second) continue;
      requirePrivileges(context.bindContext(catalog), {child->ownedName(), child},
                        privileges::truncate, {});
      if (!truncate.cascades) {
        failAs(states::featureNotSupported, truncate.tables.front().name.position,
               ErrorCode::ChangeNotAllowed,
               "The foreign key {} of {} refers to {}. Truncate both together, or add CASCADE.",
               quoteIfNeeded(key->name), child->name.toSql(), parent->name.toSql());
      }
      unvisited.push_back(child);
    }
  }
  return tables;
}

}  // namespace

void execute(const CommandContext& context, const ast::DropTable& drop) {
  const Position at = drop.tables.front().name.position;
  context.requireNoTenant(at, "drop a table");
  context.requireScnNotInPast(at);
  SchemaChange change = context.beginChange();
  const BindContext binding = context.bindContext(change.catalog());
  for (const ast::TableName& name : drop.tables) {
    if (drop.ifExists && !change.catalog().findTable(binding.qualify(name))) continue;
    const TablePtr table = resolveUserTable(binding, name);
    if (table->is<StreamDefinition>())
      failAt(name.name.position, ErrorCode::ReadOnlyTable,
             "{} is a change stream. Drop it with DROP CDC.", table->name.toSql());
    dropTable(change, *table, drop.cascades, name.name.position);
    if (drop.cascades) dropBrokenForeignKeys(change, table->id);
  }
  if (!change.changedTables().empty()) context.apply(change);
}

void dropTemporaryTables(const CommandContext& context) {
  std::vector<TablePtr> temporary;
  for (const auto& [name, table] : context.transaction().catalog().latest()->catalog.tables()) {
    if (table->temporary) temporary.push_back(table);
  }
  if (temporary.empty()) return;
  SchemaChange change = context.beginChange();
  for (const TablePtr& table : temporary) dropTable(change, *table, /*cascades=*/false, {});
  context.apply(change);
}

void execute(const CommandContext& context, const ast::TruncateTable& truncate) {
  SchemaChange change = context.beginChange();
  const Position at = truncate.tables.front().name.position;
  for (const auto& [id, named] : tablesToTruncate(context, change.catalog(), truncate)) {
    Table table = *named;
    context.requireRowsMayBeDropped(table, at);
    if (truncate.dropsSplits && table.layout.saltBuckets > 0) {
      failAt(at, ErrorCode::DropSplitsOnSalted, "{} is salted, and so keeps its splits.",
             table.name.toSql());
    }
    if (table.layout.ranges) {
      Ranges ranges = *table.layout.ranges;
      for (Range& range : ranges.list) range = {range.id, range.text, range.low, range.high};
      table.setRanges(std::move(ranges));
    }
    renewStores(change, table);
    if (truncate.restartsIdentity) restartIdentities(context, change, table);
    change.put(std::move(table));
  }
  context.apply(change);
}

}  // namespace bennu
