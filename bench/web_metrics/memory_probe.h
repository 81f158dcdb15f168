// Measures resident memory in a fresh process, which holds one Bennu database and nothing else. All
// figures are in bytes, and include the libraries' resident pages.
#pragma once

#include "harness/options.h"

#include <cstdint>
#include <filesystem>

namespace bench::web_metrics {

enum class Cache : std::uint8_t { Default, Small };

struct IdleMemory {
  double afterOpening = 0;
  double afterServing = 0;  // The memory after random lookups and a scan of every row.
};

// The peak memory above that of the idle database, while the result of one SELECT * is read.
struct ScanGrowth {
  double firstTenth = 0;
  double wholeTable = 0;
};

// Both functions run this program again as a child process. They require a loaded database that is
// closed.
[[nodiscard]] IdleMemory probeIdleMemory(const std::filesystem::path& directory, std::int64_t rows,
                                         Cache cache);
[[nodiscard]] ScanGrowth probeScanGrowth(const std::filesystem::path& directory, std::int64_t rows);

// Runs in the child process, and prints the two figures of `options.probe` for the database in
// `options.data`.
void runMemoryProbe(const Options& options);

}  // namespace bench::web_metrics
