#pragma once

#include <cstdint>

#include "harness/suite.h"

namespace bench::pipelines {

// A fifth of `rows` is the number of messages.
void addBenchmarks(Suite& suite, std::int64_t rows);

}  // namespace bench::pipelines
