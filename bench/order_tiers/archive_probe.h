// Measures, in a child process, the memory that archiving takes.
#pragma once

#include <filesystem>

#include "harness/options.h"

namespace bench::order_tiers {

inline constexpr int archiveLimitMegabytes = 64;

// Archives every range of the table, with a MemoryLimit of archiveLimitMegabytes and a small cache.
// Returns the number of bytes by which the peak memory exceeded the memory before archiving.
[[nodiscard]] double probeArchiving(const std::filesystem::path& directory);

// Runs the probe in the child process. Returns false if options.probe names another probe.
bool runArchiveProbe(const Options& options);

}  // namespace bench::order_tiers
