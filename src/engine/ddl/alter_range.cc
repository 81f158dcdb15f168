// ALTER TABLE ... ADD, DROP, ARCHIVE and RESTORE RANGE PARTITION.
#include <utility>

#include "engine/database/seal_loaded.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/partitioning.h"
#include "storage/tiers/archive_rewrite.h"
#include "storage/tiers/range_moves.h"
#include "storage/tiers/tier_policy.h"

namespace bennu {
namespace {

// The table and the range that the statement names, resolved in one catalog. The range's id is
// noRange if the table has no range with exactly those bounds.
struct Named {
  Named(const CommandContext& context, const Catalog& catalog, const ast::AlterRange& alter)
      : table(context.tableToAlter(catalog, alter.table)), at(alter.range.position) {
    if (!table.layout.ranges)
      failAt(at, ErrorCode::ChangeNotAllowed, "{} has no PARTITION BY RANGE.", table.name.toSql());
    const Ranges& ranges = *table.layout.ranges;
    range = evaluateRange(context, table.column(ranges.column), alter.range);
    const auto same = ranges.firstEndingAbove(range.low);
    if (same != ranges.list.end() && same->low == range.low && same->high == range.high)
      range.id = same->id;
  }

  [[nodiscard]] RangeId existing() const {
    if (range.id != noRange) return range.id;
    failAt(at, ErrorCode::ChangeNotAllowed, "{} has no range {}. {}", table.name.toSql(),
           range.text, table.layout.ranges->describeNear(range.low));
  }

  Table table;
  Position at;
  Range range;
};

void add(const CommandContext& context, const ast::AlterRange& alter) {
  SchemaChange change = context.beginChange();
  Named named(context, change.catalog(), alter);
  if (alter.isConditional && named.range.id != noRange) return;
  Ranges ranges = *named.table.layout.ranges;
  addRange(named.table, ranges, named.range, named.at);
  named.table.setRanges(std::move(ranges));
  change.put(std::move(named.table));
  context.apply(change);
}

// The range's rows stay in their stores until the commit. An index that is not partitioned would
// show them meanwhile, so it is built again without them.
void dropInTransaction(const CommandContext& context, SchemaChange& change, Table table,
                       RangeId range) {
  const TableId id = table.id;
  change.excludeWriters(table);
  excludeWritersOfChildren(change, table);
  change.dropRowsAtCommit(table, range);
  removeRange(change, table, range);
  UntriedConstraints untried;
  for (Index& index : table.indexes) {
    if (index.isComplete() && !index.layout.ranges)
      untried.indexes.push_back(index.layout.store = change.newStore(table));
  }
  change.put(std::move(table));
  context.apply(change);
  tryConstraints(context, id, untried);
  tryReferencesTo(context, id);
}

void drop(const CommandContext& context, const ast::AlterRange& alter) {
  SchemaChange change = context.beginChange();
  const Named named(context, change.catalog(), alter);
  if (alter.isConditional && named.range.id == noRange) return;
  context.requireRowsMayBeDropped(named.table, named.at);
  if (context.isImmediate && !change.catalog().isReferenced(named.table.id)) {
    dropRange(context.buildResources(), named.table.id, named.existing());
  } else {
    dropInTransaction(context, change, named.table, named.existing());
  }
  context.afterCommit([](Session& session) { session.engine().indexBuilder().wake(); });
}

void changeTier(const CommandContext& context, const ast::AlterRange& alter) {
  context.session.requireWritable();
  if (!context.isImmediate)
    failAt(alter.range.position, ErrorCode::TransactionInProgress,
           "ARCHIVE and RESTORE cannot be part of a transaction. Commit or roll back first.");
  CatalogManager& catalogManager = context.session.engine().catalogManager();
  const CatalogVersionPtr version = catalogManager.current();
  const Named named(context, version->catalog, alter);
  if (const std::optional<TierPolicy::Age> age = named.table.tiers.archiveAfter;
      age && alter.action == ast::AlterRange::Action::Restore &&
      isOlderThan(named.table, named.range, *age, catalogManager.clock().now()))
    failAt(
        named.at, ErrorCode::ChangeNotAllowed,
        "ARCHIVE_AFTER = '{}' would archive this range again at once. Change that property first.",
        textOf(*age));
  const auto move = alter.action == ast::AlterRange::Action::Archive ? archiveRange : restoreRange;
  context.outcome.count =
      static_cast<std::int64_t>(move(context.buildResources(), named.table.id, named.existing()));
  if (alter.action == ast::AlterRange::Action::Restore)
    return sealLoaded(context.session.engine(), named.table.id, context.cancellation);
  try {
    rewriteArchives(context.buildResources(), named.table.id, RewriteCause::LateOrExpiredRows);
    reclaimSpace(catalogManager, version->store(named.table.layout), context.cancellation);
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
    // The range has already been archived, and background work will free its space.
  }
}

}  // namespace

void execute(const CommandContext& context, const ast::AlterRange& alter) {
  switch (alter.action) {
    case ast::AlterRange::Action::Add: add(context, alter); break;
    case ast::AlterRange::Action::Drop: drop(context, alter); break;
    case ast::AlterRange::Action::Archive:
    case ast::AlterRange::Action::Restore: changeTier(context, alter);
  }
}

}  // namespace bennu
