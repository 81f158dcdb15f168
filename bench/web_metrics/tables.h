// The loaded web-metrics table of each engine. Each is loaded and opened when it is first asked
// for.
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

// Nothing may write to these tables, which later runs reuse: a benchmark that writes takes a copy.
class Tables {
 public:
  Tables(DataDirectory& data, std::int64_t rows) : data_(data), rows_(rows) {}

  [[nodiscard]] std::int64_t rows() const { return rows_; }

  // Open, with no background work left. Bennu's has had UPDATE STATISTICS.
  BennuTable& bennu();
  RawTable& raw();
  SqliteTable& sqlite();
  DuckDb& duckDb();

  // Each closes its table, so that the files can be copied, measured or opened elsewhere.
  std::filesystem::path bennuFiles();
  std::filesystem::path rawFiles();
  std::filesystem::path sqliteFiles();

  // As DataDirectory's, among the databases of this table and size.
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
