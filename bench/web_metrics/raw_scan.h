// Q1 to Q5 written by hand over raw RocksDB's iterator.
#pragma once

#include "harness/answer.h"
#include "web_metrics/queries.h"
#include "web_metrics/raw_table.h"

#include <cstdint>

namespace bench::web_metrics {

// Visits every row, on two threads. Requires one of fiveQueries; `tableRows` only splits the work.
[[nodiscard]] Answer scanRaw(RawTable& table, std::int64_t tableRows, const Query& query);

}  // namespace bench::web_metrics
