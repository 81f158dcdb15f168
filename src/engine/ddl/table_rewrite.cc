#include "engine/ddl/table_rewrite.h"

#include "engine/ddl/alter_table.h"
#include "engine/ddl/constraints.h"
#include "engine/statement/compiled_statement.h"
#include "sql/binder/write_binder.h"
#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"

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

// A tombstone is found by its row's key, so it is of no use once the key has changed.
void copyTombstones(Storage& storage, const CatalogVersion& from, const CatalogVersion& to,
                    TableId table) {
  const RowLayout& before = from.catalog.findTable(table)->layout;
  const RowLayout& after = to.catalog.findTable(table)->layout;
  const auto isSame = [](const KeyPart& one, const KeyPart& other) {
    return one.column == other.column && one.isNullable == other.isNullable &&
           keepsEncoding(one.type, other.type);
  };
  if (!std::ranges::equal(before.key, after.key, isSame)) return;

  Cursor cursor(from.store(before).keySpace(), nullptr, Direction::Forward, /*fillsCache=*/false);
  for (bool more = cursor.start(KeySpan().under({tombstoneSpace})); more;) {
    constexpr std::size_t batchBytes = std::size_t{1} << 20;
    WriteBatch batch;
    for (; more && batch.bytes() < batchBytes; more = cursor.step())
      batch.put(to.store(after).keySpace(), cursor.key(), cursor.value());
    storage.write(batch, Durability::Process);
  }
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
  finishAltering(context, change, std::move(table), {});

  copyTombstones(transaction.catalogManager().storage(), *old, *change.draft(), id);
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
