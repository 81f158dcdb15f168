// Measures resident memory in a fresh process, which holds one Bennu database with default
// settings and nothing else. All figures are bytes, and count the libraries' resident pages too.
#pragma once

#include "harness/options.h"

#include <cstdint>
#include <filesystem>

namespace bench::web_metrics {

struct IdleMemory {
  double afterOpening = 0;
  double afterServing = 0;  // Random lookups, and a scan of every row.
};

// The peak above the idle database while one SELECT * is read.
struct ScanGrowth {
  double firstTenth = 0;
  double wholeTable = 0;
};

// Each runs this program again as a child. They require a loaded database that is closed.
[[nodiscard]] IdleMemory probeIdleMemory(const std::filesystem::path& directory, std::int64_t rows);
[[nodiscard]] ScanGrowth probeScanGrowth(const std::filesystem::path& directory, std::int64_t rows);

// The child's side: prints the two figures of `options.probe` for the database `options.data`.
void runMemoryProbe(const Options& options);

}  // namespace bench::web_metrics
