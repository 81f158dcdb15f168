// DROP TABLE and TRUNCATE TABLE. Both drop whole stores, so their cost does not depend on the
// number of rows.
#include "base/common/clock.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/streams.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"

namespace bennu {

void execute(const CommandContext& context, const ast::DropTable& drop) {
  const Position at = drop.table.name.position;
  context.requireNoTenant(at, "drop a table");
  context.requireScnNotInPast(at);
  SchemaChange change = context.beginChange();
  const BindContext binding = context.bindContext(change.catalog());
  if (drop.ifExists && !change.catalog().findTable(binding.qualify(drop.table))) return;
  const TablePtr table = resolveUserTable(binding, drop.table);
  if (table->is<StreamDefinition>())
    failAt(at, ErrorCode::ReadOnlyTable, "{} is a change stream. Drop it with DROP CDC.",
           table->name.toSql());
  dropViewsOn(change, *table, drop.cascades, at);
  dropStreamOf(change, *table, drop.cascades, at);
  change.lockTable(*table);
  change.catalog().remove(table->id);
  context.publish(change);
}

void execute(const CommandContext& context, const ast::TruncateTable& truncate) {
  SchemaChange change = context.beginChange();
  const Position at = truncate.table.name.position;
  Table table = *resolveTableOrView(context.bindContext(change.catalog()), truncate.table);
  if (table.is<SystemTable>())
    failAt(at, ErrorCode::TruncateSystemTable, "{} is read-only.", table.name.toSql());
  if (table.is<ViewDefinition>())
    failAt(at, ErrorCode::TruncateView, "{} is a view. Empty it with DELETE.", table.name.toSql());
  context.requireNoTenant(at, "truncate a table", ErrorCode::TenantTruncates);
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
  table.layout.store = change.newStore(table);
  if (table.history) table.history->layout.store = change.newStore(table);
  std::erase_if(table.indexes, [](const Index& index) { return index.isBeingReplaced; });
  for (Index& index : table.indexes) {
    index.layout.store = change.newStore(table);
    // An empty index is complete for an empty table.
    if (index.state == IndexState::Building) index.state = IndexState::Active;
  }
  change.lockTable(table);
  table.purgedUntil = currentTimeMillis();
  change.put(std::move(table));
  context.publish(change);
}

}  // namespace bennu
