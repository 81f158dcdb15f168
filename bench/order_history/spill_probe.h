// Measures, in a process of its own, the memory of a query on at least five times MemoryLimit.
#pragma once

#include <filesystem>
#include <string_view>

#include "harness/options.h"

namespace bench::order_history {

// In bytes.
struct SpillMemory {
  double peak = 0;
  double allowed = 0;
  double spilled = 0;
};

// `kind` is sort, aggregate or join.
[[nodiscard]] SpillMemory probeSpill(std::string_view kind, const std::filesystem::path& directory,
                                     std::int64_t items);

// The child's side. False if the probe is not one of these.
bool runSpillProbe(const Options& options);

}  // namespace bench::order_history
