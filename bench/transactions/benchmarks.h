#pragma once

#include <cstdint>

#include "harness/suite.h"

namespace bench::transactions {

// `rows` is the size of the web-metrics table, and these benchmarks scale with it.
void addBenchmarks(Suite& suite, std::int64_t rows);

}  // namespace bench::transactions
