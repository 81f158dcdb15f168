// Loads and scans the table in a process of its own, with MemoryLimit and CacheSize of 1 GB each.
#pragma once

#include <cstdint>
#include <filesystem>

#include "harness/options.h"

namespace bench::web_metrics {

struct LoadCost {
  double loadNanos = 0;  // For each row.
  double scanNanos = 0;
  double peakBytes = 0;
};

// Requires an empty directory.
[[nodiscard]] LoadCost probeLoad(const std::filesystem::path& directory, std::int64_t rows);

// The child's side. False if the probe is not this one.
bool runGrowthProbe(const Options& options);

}  // namespace bench::web_metrics
