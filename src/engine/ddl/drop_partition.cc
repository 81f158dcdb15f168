// ALTER TABLE ... DROP PARTITION, which applies to Parquet tables.
#include <utility>

#include "engine/ddl/ddl.h"
#include "engine/ddl/parquet_tables.h"
#include "sql/binder/name_resolution.h"
#include "storage/scan/file_walk.h"

namespace bennu {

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

  change.lockTable(table);
  Store& store = change.draft()->store(table.layout);
  const std::vector<FileRecord> records = filesAmong(listAllFiles(store.family(), nullptr),
                                                     table.layout, KeySet::intersectionOf(tests));
  if (records.empty() && drop.ifExists) return;
  if (records.empty())
    failAt(at, ErrorCode::ChangeNotAllowed, "{} has no such partition.", table.name.toSql());
  change.removeFiles(store, records);
  table.purgedUntil = currentTimeMillis();
  change.put(std::move(table));
  context.publish(change);
}

}  // namespace bennu
