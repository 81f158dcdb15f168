#include "engine/ddl/ttl_change.h"

#include <algorithm>

#include "base/common/text.h"
#include "sql/binder/name_resolution.h"
#include "storage/dml/statement_writes.h"
#include "storage/scan/view_cursor.h"
#include "storage/tiers/expiry.h"

namespace bennu {
namespace {

// The transaction's own rows, and those that expire while it is open, are beyond a sweep.
void deleteExpiredRows(const CommandContext& context, const TablePtr& table) {
  Transaction& transaction = context.transaction();
  const ReadPoint point = transaction.latestPoint();
  const std::int64_t now = transaction.catalogManager().clock().now();
  TtlCheck ttlCheck(*table, now);
  StatementWrites writes(transaction, table, point, {StatementWrites::Access::Locks, now});
  forEachRow(transaction.viewOfLatest(*table, table->layout, point), context.cancellation,
             [&](std::string_view key, std::string_view value) {
               if (ttlCheck.hasExpired(key, value)) writes.stage(WriteKind::Delete, key, {});
               if (writes.isGroupFull()) writes.addChanges();
               return true;
             });
  writes.addChanges();
  writes.finish();
}

}  // namespace

void prepareForNewTtl(const CommandContext& context, const ast::TableName& name,
                      std::span<const ast::Property> properties) {
  const auto isTtl = [](const ast::Property& each) {
    return text::equalsIgnoringCase(each.name.name.text, "TTL");
  };
  if (std::ranges::none_of(properties, isTtl)) return;
  context.session.requireWritable();
  context.requireNoTenant(name.name.position, "alter a table");
  Engine& engine = context.session.engine();
  const CatalogVersionPtr version = context.transaction().catalog().latest();
  const TablePtr table = resolveUserTable(context.bindContext(version->catalog), name);
  if (!table->ttl) return;
  try {
    removeExpiredRows(engine.catalogManager(), engine.memory(), engine.pool(), table,
                      context.cancellation);
    const bool isArchived = table->layout.ranges && table->layout.ranges->hasArchive();
    // An expired child may have lost its parent, so none may be missed.
    if (!table->is<BaseTable>() || isArchived ||
        (context.isImmediate && !table->temporary && table->foreignKeys.empty()))
      return;
    SchemaChange change = context.beginChange();
    change.excludeWriters(*table);
    if (change.catalog().findTable(table->id) != table.get()) throw StatementRestart();
    context.transaction().runStatement([&] { deleteExpiredRows(context, table); });
  } catch (const SQLException& error) {
    // Data errors are ignored, because setting a new TTL is the only way to repair a TTL condition
    // that fails on some row.
    if (!error.getSQLState().starts_with("22")) throw;
  }
}

void retireWithoutWriteTimes(const CommandContext& context, const TablePtr& table) {
  context.afterCommit([store = table->layout.store](Session& session) {
    const CatalogVersionPtr version = session.engine().catalogManager().current();
    if (!version->stores.contains(store)) return;
    for (const ChunkPtr& chunk : version->stores.at(store)->chunks().forScan()->sealed)
      chunk->close();
  });
  for (const Index* index : table->visibleIndexes()) {
    if (index->layout.holds(writeTimeColumn) || index->hasPostings()) continue;
    context.outcome.warnings.push_back(
        fmt::format("The index {} must look up each row's age until it is rebuilt.",
                    table->nameOf(*index).name.toSql()));
  }
}

}  // namespace bennu
