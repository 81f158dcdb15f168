#pragma once

#include <cstdint>

#include "harness/suite.h"

namespace bench::search {

// A tenth of `rows` is the number of documents.
void addBenchmarks(Suite& suite, std::int64_t rows);

}  // namespace bench::search
