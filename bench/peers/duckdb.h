// DuckDB through its command line, which stays running so that its cache stays warm.
#pragma once

#include "harness/child_process.h"
#include "harness/contest.h"

#include <filesystem>
#include <string_view>

namespace bench {

// A file database on all cores. Needs `duckdb` on PATH.
class DuckDb {
 public:
  // Creates the database in `directory` if it is absent.
  explicit DuckDb(const std::filesystem::path& directory);

  // Runs one statement. The time is that of DuckDB's own timer, in whole milliseconds; it includes
  // printing the rows, so keep results short. An error is printed and thrown, and ends DuckDB.
  Turn run(std::string_view sql);

 private:
  ChildProcess shell_;
};

}  // namespace bench
