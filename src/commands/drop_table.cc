// DROP TABLE and TRUNCATE TABLE. Both let go of whole stores, in a time that does not depend on
// their rows.
#include "binder/name_resolution.h"
#include "commands/definitions.h"
#include "commands/views.h"

namespace bennu {

void execute(const DefinitionContext& context, const ast::DropTable& drop) {
  SchemaChange change = context.beginChange();
  const BindContext binding = context.bindContext(change.catalog());
  if (drop.ifExists && !change.catalog().findTable(binding.qualify(drop.table))) return;
  const TablePtr table = resolveUserTable(binding, drop.table);
  dropViewsOn(change.catalog(), *table, drop.cascades, drop.table.name.position);
  change.stopCommits(*table);
  change.catalog().remove(table->id);
  context.publish(change);
}

void execute(const DefinitionContext& context, const ast::TruncateTable& truncate) {
  SchemaChange change = context.beginChange();
  const Position at = truncate.table.name.position;
  Table table = *resolveTable(context.bindContext(change.catalog()), truncate.table);
  if (table.system)
    failAt(at, ErrorCode::TruncateSystemTable, "{} is read-only.", table.name.toSql());
  if (truncate.dropsSplits && table.layout.saltBuckets > 0) {
    failAt(at, ErrorCode::DropSplitsOnSalted, "{} is salted, and so keeps its splits.",
           table.name.toSql());
  }
  table.layout.store = change.newStore(table);
  std::erase_if(table.indexes, [](const Index& index) { return index.isOutgoing; });
  for (Index& index : table.indexes) {
    index.layout.store = change.newStore(table);
    // An empty index is whole for an empty table.
    if (index.state == IndexState::Building) index.state = IndexState::Active;
  }
  change.stopCommits(table);
  change.put(std::move(table));
  context.publish(change);
}

}  // namespace bennu
