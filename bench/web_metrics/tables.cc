#include "web_metrics/tables.h"

#include "harness/timing.h"
#include "web_metrics/duckdb_table.h"

#include <fmt/format.h>

namespace bench::web_metrics {

using std::filesystem::path;

BennuTable& Tables::bennu() {
  if (!bennu_) {
    bennu_.emplace(bennuFiles());
    settle();
  }
  return *bennu_;
}

RawTable& Tables::raw() {
  if (!raw_) raw_.emplace(rawFiles()).flush();
  return *raw_;
}

SqliteTable& Tables::sqlite() {
  if (!sqlite_) sqlite_.emplace(sqliteFiles());
  return *sqlite_;
}

DuckDb& Tables::duckDb() {
  if (!duckDb_) {
    const auto load = [this](const path& directory) { loadDuckDbTable(directory, rows_); };
    duckDb_.emplace(stored("duckdb", load));
  }
  return *duckDb_;
}

path Tables::bennuFiles() {
  bennu_.reset();
  return stored("bennu", [this](const path& directory) {
    BennuTable table(directory);
    table.create();
    table.load(rows_);
    table.execute("UPDATE STATISTICS web_stat");
    settle();
  });
}

path Tables::rawFiles() {
  raw_.reset();
  return stored("raw", [this](const path& directory) {
    RawTable table(directory);
    table.load(rows_);
    table.flush();
  });
}

path Tables::sqliteFiles() {
  sqlite_.reset();
  return stored("sqlite", [this](const path& directory) { SqliteTable(directory).load(rows_); });
}

path Tables::stored(std::string_view name, const DataDirectory::Loader& load) {
  return data_.stored(fmt::format("web-metrics-{}/{}", rows_, name), load);
}

}  // namespace bench::web_metrics
