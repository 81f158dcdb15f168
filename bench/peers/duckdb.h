// Runs DuckDB through its command-line shell, which stays running so that its cache stays warm.
#pragma once

#include "harness/child_process.h"
#include "harness/contest.h"

#include <filesystem>
#include <string_view>

namespace bench {

// A DuckDB database in a file, which uses all cores. Requires `duckdb` on PATH.
class DuckDb {
 public:
  // Creates the database in `directory` if it is absent.
  explicit DuckDb(const std::filesystem::path& directory);

  // Runs one statement. The time comes from DuckDB's own timer, in whole milliseconds. It includes
  // printing the rows, so keep results short. An error is printed and thrown, and ends DuckDB.
  Turn run(std::string_view sql);

 private:
  ChildProcess shell_;
};

// Converts a date or a timestamp to milliseconds since 1970, and returns any other cell unchanged.
[[nodiscard]] std::string withTimeInMillis(const std::string& cell);

}  // namespace bench
