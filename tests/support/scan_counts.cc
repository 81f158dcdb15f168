#include "support/scan_counts.h"

#include <cinttypes>
#include <cstdio>
#include <sstream>
#include <string>

namespace bennu::test {

ScanCounts& ScanCounts::operator+=(const ScanCounts& other) {
  skipped += other.skipped;
  fromSegments += other.fromSegments;
  fromRows += other.fromRows;
  patchRows += other.patchRows;
  return *this;
}

ScanCounts scanCountsIn(const std::string& plan) {
  constexpr const char* pattern = " CHUNKS: %" SCNd64 " SKIPPED, %" SCNd64
                                  " FROM SEGMENTS, %" SCNd64 " FROM ROWS; PATCH ROWS: %" SCNd64;
  ScanCounts total;
  std::istringstream lines(plan);
  for (std::string line; std::getline(lines, line);) {
    ScanCounts counts;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    if (std::sscanf(line.c_str(), pattern, &counts.skipped, &counts.fromSegments, &counts.fromRows,
                    &counts.patchRows) == 4) {
      total += counts;
    }
  }
  return total;
}

ScanCounts scanCountsOf(Connection& connection, std::string_view sql) {
  std::string plan;
  for (const auto& [line] : connection.query<std::string>("EXPLAIN ANALYZE " + std::string(sql)))
    plan += line + '\n';
  return scanCountsIn(plan);
}

}  // namespace bennu::test
