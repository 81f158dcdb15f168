#include "web_metrics/sqlite_table.h"

#include "web_metrics/queries.h"

namespace bench::web_metrics {
namespace {

Sqlite openWithTable(const std::filesystem::path& directory) {
  Sqlite database(directory);
  database.run(
      "CREATE TABLE IF NOT EXISTS web_stat (host TEXT NOT NULL, domain TEXT NOT NULL, "
      "feature TEXT NOT NULL, date INTEGER NOT NULL, "
      "core INTEGER, db INTEGER, active_visitor INTEGER, "
      "PRIMARY KEY (host, domain, feature, date)) WITHOUT ROWID");
  return database;
}

void bindKey(SqliteStatement& statement, const Key& key) {
  statement.bind(1, key.host);
  statement.bind(2, key.domain);
  statement.bind(3, key.feature);
  statement.bind(4, key.date);
}

Values readValues(const SqliteStatement& statement, int firstColumn) {
  return {.core = statement.getLong(firstColumn),
          .db = statement.getLong(firstColumn + 1),
          .activeVisitor = static_cast<std::int32_t>(statement.getLong(firstColumn + 2))};
}

}  // namespace

SqliteTable::SqliteTable(const std::filesystem::path& directory)
    : database_(openWithTable(directory)),
      begin_(database_.prepare("BEGIN")),
      commit_(database_.prepare("COMMIT")),
      upsert_(database_.prepare("INSERT OR REPLACE INTO web_stat VALUES (?, ?, ?, ?, ?, ?, ?)")),
      lookup_(database_.prepare(lookupSql)),
      range_(database_.prepare(rangeSql)) {}

Answer SqliteTable::query(std::string_view sql) { return database_.run(sql); }

void SqliteTable::commit(std::span<const Row> rows) {
  const bool autocommit = rows.size() == 1;  // Autocommit is faster for a single row.
  if (!autocommit) begin_.step();
  for (const Row& row : rows) {
    bindKey(upsert_, row.key);
    upsert_.bind(5, row.values.core);
    upsert_.bind(6, row.values.db);
    upsert_.bind(7, row.values.activeVisitor);
    upsert_.step();
  }
  if (!autocommit) commit_.step();
}

void SqliteTable::lookUp(const Key& key, Digest& digest) {
  bindKey(lookup_, key);
  if (lookup_.step()) digest.add(key.date, readValues(lookup_, 1));
  lookup_.reset();
}

void SqliteTable::readRange(const Key& from, Digest& digest) {
  bindKey(range_, from);
  while (range_.step()) digest.add(range_.getLong(1), readValues(range_, 2));
}

Answer SqliteTable::totals() { return query(totalsSql); }

}  // namespace bench::web_metrics
