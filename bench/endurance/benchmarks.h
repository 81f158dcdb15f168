#pragma once

#include <chrono>

#include "harness/suite.h"

namespace bench::endurance {

// The mixed run is left out if `length` is zero.
void addBenchmarks(Suite& suite, std::int64_t rows, std::chrono::seconds length);

}  // namespace bench::endurance
