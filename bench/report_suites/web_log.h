// A suite of reports on a generated web log: one table of 100 columns, in which most URLs and many
// users are distinct.
#pragma once

#include <cstdint>

#include "harness/data_directory.h"
#include "report_suites/benchmarks.h"

namespace bench::report_suites {

// Writes the suite's schema and queries under `data`. Its rows are generated when they are first
// needed.
[[nodiscard]] Folder webLog(DataDirectory& data, std::int64_t rows);

}  // namespace bench::report_suites
