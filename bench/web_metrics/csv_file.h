// The web-metrics table as a CSV file: in date order, with no header, and dates as 2024-01-31
// 23:59:59.
#pragma once

#include <cstdint>
#include <filesystem>

#include "web_metrics/row_store.h"

namespace bench::web_metrics {

void writeCsv(const std::filesystem::path& file, std::int64_t tableRows);

// Loads such a file in one commit. It checks nothing, so no engine's own loader is quicker.
void loadCsv(const std::filesystem::path& file, RowStore& store);

}  // namespace bench::web_metrics
