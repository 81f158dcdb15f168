#pragma once

#include <cstdint>

#include "harness/options.h"
#include "harness/suite.h"

namespace bench::cliffs {

// `rows` is the size of the web-metrics table, and these benchmarks scale with it.
void addGrowthBenchmarks(Suite& suite, std::int64_t rows);
void addMemoryBenchmarks(Suite& suite, std::int64_t rows);

// Runs the child process's side of a memory benchmark. Returns false if the probe is not one of
// these.
bool runMemoryProbe(const Options& options);

}  // namespace bench::cliffs
