// Extracts from EXPLAIN ANALYZE how a query's scans read their rows.
#pragma once

#include <bennu/bennu.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace bennu::test {

struct ScanCounts {
  std::int64_t skipped = 0;
  std::int64_t fromSegments = 0;
  std::int64_t fromRows = 0;
  std::int64_t patchRows = 0;

  ScanCounts& operator+=(const ScanCounts& other);
};

// Adds up the counts of the scans in the lines of an EXPLAIN ANALYZE.
[[nodiscard]] ScanCounts scanCountsIn(const std::string& plan);
// Runs EXPLAIN ANALYZE `sql`, and returns the counts of its scans.
[[nodiscard]] ScanCounts scanCountsOf(Connection& connection, std::string_view sql);

}  // namespace bennu::test
