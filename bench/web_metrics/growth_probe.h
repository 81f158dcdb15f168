// Loads and scans the table in a child process, with a MemoryLimit and a CacheSize of 1 GB each.
#pragma once

#include <cstdint>
#include <filesystem>

#include "harness/options.h"

namespace bench::web_metrics {

struct LoadCost {
  double loadNanos = 0;  // Both times are per row.
  double scanNanos = 0;
  double peakBytes = 0;
};

// Requires an empty directory.
[[nodiscard]] LoadCost probeLoad(const std::filesystem::path& directory, std::int64_t rows);

// Runs the probe in the child process. Returns false if options.probe names another probe.
bool runGrowthProbe(const Options& options);

}  // namespace bench::web_metrics
