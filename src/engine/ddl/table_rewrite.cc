#include "engine/ddl/table_rewrite.h"

#include "base/types/cast.h"
#include "base/types/key_codec.h"
#include "engine/ddl/alter_table.h"
#include "engine/ddl/constraints.h"
#include "engine/statement/compiled_statement.h"
#include "sql/binder/write_binder.h"
#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"
#include "storage/write_set/tombstones.h"

namespace bennu {
namespace {

void requireRewritable(const CommandContext& context, const Table& table, Position at) {
  const auto refuseIf = [&](bool isWrong, std::string_view reason) {
    if (isWrong)
      failAt(at, ErrorCode::ChangeNotAllowed, "This would rewrite the rows of {}, {}.",
             table.name.toSql(), reason);
  };
  refuseIf(!table.is<BaseTable>(), "which is stored as Parquet");
  refuseIf(table.streamId != 0,
           "which the readers of its change stream would miss. DROP CDC first");
  refuseIf(table.layout.ranges && table.layout.ranges->hasArchive(),
           "some of which are archived. RESTORE them first");
  refuseIf(context.session.settings().asOf.has_value(), "which cannot be done with CurrentSCN");
}

// Returns the key that a row has after a rewrite which keeps the key's columns, or nullopt if their
// new types cannot hold it.
std::optional<std::string> convertedKey(std::string_view key, const RowLayout& before,
                                        const RowLayout& after) try {
  key.remove_prefix(keyPrefixSize(before));
  RowKeyBuilder converted;
  converted.start(after);
  for (std::size_t i = 0; i < after.key.size(); ++i) {
    const Cast cast{before.key[i].type, after.key[i].type, CastMode::Explicit};
    const Value value = applyCast(cast, readKeyPart(key, before.key[i]));
    if (value.isNull() && !after.key[i].isNullable) return std::nullopt;
    converted.add(after.key[i], value);
  }
  return std::string(converted.finish());
} catch (const SQLException&) {
  return std::nullopt;
}

// A tombstone has only its row's key, so it cannot follow a key that has other columns or a USING.
bool keepsKeyValues(const RowLayout& before, const RowLayout& after,
                    const std::map<ColumnId, const ast::Expression*>& conversions) {
  return std::ranges::equal(before.key, after.key, [&](const KeyPart& one, const KeyPart& other) {
    return one.column == other.column && !conversions.contains(one.column);
  });
}

// Copies the stored tombstones, and then those of the transaction's own deletions.
void copyTombstones(Storage& storage, const StoreView& from, const RowLayout& layout, Store& to) {
  constexpr std::size_t batchBytes = std::size_t{1} << 20;
  WriteBatch batch;
  const auto copy = [&](std::string_view rowKey, std::string_view tombstone) {
    if (const std::optional<std::string> key = convertedKey(rowKey, *from.layout, layout))
      batch.put(to.keySpace(), tombstoneKeyOf(*key), tombstone);
    if (batch.bytes() < batchBytes) return;
    storage.write(batch, Durability::Process);
    batch.clear();
  };
  Cursor stored(from.store->keySpace(), nullptr, Direction::Forward, /*fillsCache=*/false);
  for (bool more = stored.start(KeySpan().under({tombstoneSpace})); more; more = stored.step())
    copy(stored.key().substr(1), stored.value());
  PendingCursor own(from.pending, Direction::Forward);
  for (const PendingRow* row = own.start(); row; row = own.step()) {
    if (row->kind == WriteKind::Delete && !row->value.empty()) copy(row->key, row->value);
  }
  if (!batch.empty()) storage.write(batch, Durability::Process);
}

}  // namespace

void renewStores(SchemaChange& change, Table& table) {
  change.excludeWriters(table);
  table.layout.store = change.newStore(table);
  if (table.history) table.history->layout.store = change.newStore(table);
  std::erase_if(table.indexes, [](const Index& index) { return index.isBeingReplaced; });
  for (Index& index : table.indexes) {
    index.layout.store = change.newStore(table);
    // An empty index is complete for an empty table.
    if (index.state == IndexState::Building) index.state = IndexState::Active;
  }
  table.purgedUntil = change.now();
}

void rewriteTable(const CommandContext& context, SchemaChange& change, Table table,
                  const std::map<ColumnId, const ast::Expression*>& conversions, bool endsStatement,
                  Position at) {
  Transaction& transaction = context.transaction();
  const TableId id = table.id;
  requireRewritable(context, table, at);
  renewStores(change, table);
  excludeWritersOfChildren(change, table);
  ReadPoint source = transaction.latestPoint();
  const CatalogVersionPtr old = source.version;
  const Table& before = *old->catalog.findTable(id);
  if (table.rowTsColumn != 0 && keepsKeyValues(before.layout, table.layout, conversions))
    copyTombstones(transaction.catalogManager().storage(),
                   transaction.viewOfLatest(before, before.layout, source), table.layout,
                   change.draft()->store(table.layout));
  finishAltering(context, change, std::move(table), {});
  const bool isReferenced = change.catalog().isReferenced(id);
  if (context.isImmediate && endsStatement && !isReferenced) transaction.markOneStatement();
  BindContext binding = context.bindContext(change.catalog());
  CompiledStatement copy(context.session, *old, binding,
                         bindRewrite(binding, old->catalog.shareTable(id),
                                     change.catalog().shareTable(id), conversions));
  copy.prepareRun(std::move(source), context.binds, context.cancellation);
  copy.runWrite(transaction.latestPoint());
  if (isReferenced) tryReferencesTo(context, id);
}

}  // namespace bennu
