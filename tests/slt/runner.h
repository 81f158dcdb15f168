#pragma once

#include "slt/record.h"
#include "support/scan_counts.h"

#include <string>
#include <vector>

namespace bennu::slt {

// Seals every table, in chunks of a few rows, and adds up how queries then read them.
struct Sealing {
  // After each statement, queries find all the rows in segments. Before it, they find its own rows
  // in patches.
  enum class Moment : std::uint8_t { AfterEachStatement, BeforeEachStatement };

  Moment moment = Moment::AfterEachStatement;
  test::ScanCounts counts;
};

enum class Route : std::uint8_t { Library, Server };

struct Failure {
  int line = 0;
  std::string sql;
  std::string expected;
  std::string actual;
};

// Runs all of `records` on a new database in a temporary directory, and returns those that failed.
[[nodiscard]] std::vector<Failure> runRecords(const std::vector<Record>& records,
                                              Sealing* sealing = nullptr,
                                              Route route = Route::Library);

}  // namespace bennu::slt
