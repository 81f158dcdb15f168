// Measures, in a process of its own, the memory that archiving takes.
#pragma once

#include <filesystem>

#include "harness/options.h"

namespace bench::order_tiers {

inline constexpr int archiveLimitMegabytes = 64;

// Archives every range of the table, with that MemoryLimit and a small cache. Gives the
// bytes by which the process's peak passed its size before.
[[nodiscard]] double probeArchiving(const std::filesystem::path& directory);

// The child's side. False if the probe is not this one.
bool runArchiveProbe(const Options& options);

}  // namespace bench::order_tiers
