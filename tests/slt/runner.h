#pragma once

#include "slt/record.h"
#include "support/scan_counts.h"

#include <string>
#include <vector>

namespace bennu::slt {

// Tells the runner to seal every table in chunks of a few rows, and accumulates how queries then
// read those chunks.
struct Sealing {
  // If tables are sealed after each statement, queries find all the rows in segments. If they are
  // sealed before each statement, queries find that statement's rows in patches.
  enum class Moment : std::uint8_t { AfterEachStatement, BeforeEachStatement };

  Moment moment = Moment::AfterEachStatement;
  test::ScanCounts counts;
};

// With Bucket, the library keeps the database in the tests' S3 server.
enum class Route : std::uint8_t { Library, Server, Bucket };

struct Failure {
  int line = 0;
  std::string sql;
  std::string expected;
  std::string actual;
};

// Runs `records` on a new database in a temporary directory, and returns the failures.
[[nodiscard]] std::vector<Failure> runRecords(const std::vector<Record>& records,
                                              Sealing* sealing = nullptr,
                                              Route route = Route::Library);

}  // namespace bennu::slt
