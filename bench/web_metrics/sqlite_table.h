// The web-metrics table in SQLite. It is WITHOUT ROWID, and stores dates as milliseconds.
#pragma once

#include "peers/sqlite.h"
#include "web_metrics/row_store.h"

#include <filesystem>
#include <string_view>

namespace bench::web_metrics {

class SqliteTable final : public RowStore {
 public:
  // Creates the table if it is absent.
  explicit SqliteTable(const std::filesystem::path& directory);

  [[nodiscard]] Answer query(std::string_view sql);

  void commit(std::span<const Row> rows) override;
  void lookUp(const Key& key, Digest& digest) override;
  void readRange(const Key& from, Digest& digest) override;
  [[nodiscard]] Answer totals() override;

 private:
  Sqlite database_;
  SqliteStatement begin_;
  SqliteStatement commit_;
  SqliteStatement upsert_;
  SqliteStatement lookup_;
  SqliteStatement range_;
};

}  // namespace bench::web_metrics
