// Implements Q1 to Q5 by hand over raw RocksDB's iterator.
#pragma once

#include "harness/answer.h"
#include "web_metrics/queries.h"
#include "web_metrics/raw_table.h"

#include <cstdint>

namespace bench::web_metrics {

// Answers `query`, which must be one of fiveQueries, by visiting every row on two threads.
// `tableRows` is used only to split the work.
[[nodiscard]] Answer scanRaw(RawTable& table, std::int64_t tableRows, const Query& query);

}  // namespace bench::web_metrics
