// ALTER TABLE ... DROP PARTITION, which applies to Parquet tables.
#include <utility>

#include "engine/ddl/ddl.h"
#include "engine/ddl/parquet_tables.h"
#include "sql/binder/name_resolution.h"
#include "storage/codec/key_navigation.h"
#include "storage/codec/row_key.h"
#include "storage/dml/statement_writes.h"
#include "storage/scan/file_walk.h"
#include "storage/scan/view_cursor.h"

namespace bennu {

namespace {

bool isAmong(const KeySet& keys, const RowLayout& layout, std::string_view storedKey) {
  std::string bound;
  return probeKey(keys, layout.key, storedKey.substr(keyPrefixSize(layout)), Direction::Forward,
                  bound) == KeyProbe::Inside;
}

// Gives the table a new store that lists only `kept`. The commit deletes the files that it leaves
// out.
void relistFiles(const CommandContext& context, SchemaChange& change, Table& table,
                 std::span<const FileRecord> kept) {
  table.layout.store = change.newStore(table);
  Store& store = change.draft()->store(table.layout);
  WriteBatch records;
  for (const FileRecord& record : kept) records.put(store.keySpace(), record.key(), record.value());
  context.transaction().catalogManager().storage().write(records, Durability::Process);
  store.files().add(table, kept);
}

// A new store starts without uncommitted rows, so those of the other partitions are written again.
void keepUncommittedRows(const CommandContext& context, const TablePtr& table,
                         const StoreView& uncommitted, const KeySet& dropped) {
  const ReadPoint point = context.transaction().latestPoint();
  StatementWrites writes(context.transaction(), table, point,
                         {StatementWrites::Access::Locks, uncommitted.store->clock().now()});
  forEachRow(uncommitted, context.cancellation, [&](std::string_view key, std::string_view value) {
    if (!isAmong(dropped, table->layout, key)) writes.stage(WriteKind::Replace, key, value);
    if (writes.isGroupFull()) writes.addInserts();
    return true;
  });
  writes.addInserts();
  writes.finish();
}

}  // namespace

void execute(const CommandContext& context, const ast::DropPartition& drop) {
  SchemaChange change = context.beginChange();
  Table table = context.tableToAlter(change.catalog(), drop.table);
  const Position at = drop.values.front().column.position;
  if (table.hasRowStore()) {
    failAt(at, ErrorCode::ChangeNotAllowed,
           "{} is not stored as Parquet. DROP RANGE PARTITION drops a range.", table.name.toSql());
  }
  context.requireRowsMayBeDropped(table, at);
  std::vector<KeySet> tests;
  for (const auto& [name, written] : drop.values) {
    const Column column = resolveColumn(table, {.name = name});
    const std::optional<std::size_t> position = table.layout.keyPosition(column.id);
    if (!position || !written)
      failAt(name.position, ErrorCode::BadKeyColumn,
             "DROP PARTITION takes partition columns, each with a value.");
    const Value value = context.evaluateNow(*written, "PARTITION", column);
    const KeyPart& part = table.layout.key[*position];
    tests.push_back(value.isNull() ? KeySet::isNull(*position, part)
                                   : KeySet::equalTo(*position, part, value));
  }

  const KeySet dropped = KeySet::intersectionOf(tests);

  change.excludeWriters(table);
  const ReadPoint point = context.transaction().latestPoint();
  const Table& before = *point.version->catalog.findTable(table.id);
  const StoreView uncommitted = context.transaction().viewOfLatest(before, before.layout, point);
  std::vector<FileRecord> records = listAllFiles(uncommitted.store->keySpace(), nullptr);
  bool exists = std::erase_if(records, [&](const FileRecord& record) {
                  return isAmong(dropped, table.layout, record.first);
                }) > 0;
  forEachRow(uncommitted, context.cancellation, [&](std::string_view key, std::string_view) {
    exists = exists || isAmong(dropped, table.layout, key);
    return !exists;
  });
  if (!exists && drop.ifExists) return;
  if (!exists)
    failAt(at, ErrorCode::ChangeNotAllowed, "{} has no such partition.", table.name.toSql());

  relistFiles(context, change, table, records);
  table.purgedUntil = change.now();
  const TablePtr changed = change.put(std::move(table));
  context.apply(change);
  keepUncommittedRows(context, changed, uncommitted, dropped);
}

}  // namespace bennu
