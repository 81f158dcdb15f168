// Holds the loaded web-metrics table of each engine. Each table is loaded and opened on first use.
#pragma once

#include "harness/data_directory.h"
#include "peers/duckdb.h"
#include "web_metrics/bennu_table.h"
#include "web_metrics/raw_table.h"
#include "web_metrics/sqlite_table.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace bench::web_metrics {

// Nothing may write to these tables, because later runs reuse them. A benchmark that writes must
// take a copy.
class Tables {
 public:
  Tables(DataDirectory& data, std::int64_t rows) : data_(data), rows_(rows) {}

  [[nodiscard]] std::int64_t rows() const { return rows_; }

  // These return an open table with no background work left. UPDATE STATISTICS has been run on
  // Bennu's table.
  BennuTable& bennu();
  RawTable& raw();
  SqliteTable& sqlite();
  DuckDb& duckDb();

  // These close a table and return its directory, so that the files can be copied, measured or
  // opened elsewhere.
  std::filesystem::path bennuFiles();
  std::filesystem::path rawFiles();
  std::filesystem::path sqliteFiles();

  // Calls DataDirectory::stored with a name that is specific to this table and its size.
  std::filesystem::path stored(std::string_view name, const DataDirectory::Loader& load);
  [[nodiscard]] ScratchDirectory scratch() const { return data_.scratch(); }

 private:
  DataDirectory& data_;
  std::int64_t rows_;
  std::optional<BennuTable> bennu_;
  std::optional<RawTable> raw_;
  std::optional<SqliteTable> sqlite_;
  std::optional<DuckDb> duckDb_;
};

}  // namespace bench::web_metrics
