// Measures, in a child process, the memory of a query whose data is at least five times
// MemoryLimit.
#pragma once

#include <filesystem>
#include <string_view>

#include "harness/options.h"

namespace bench::order_history {

// All the figures are in bytes.
struct SpillMemory {
  double peak = 0;
  double allowed = 0;
  double spilled = 0;
};

// `kind` is "sort", "aggregate" or "join".
[[nodiscard]] SpillMemory probeSpill(std::string_view kind, const std::filesystem::path& directory,
                                     std::int64_t items);

// Runs the probe in the child process. Returns false if options.probe is not a spill probe.
bool runSpillProbe(const Options& options);

}  // namespace bench::order_history
