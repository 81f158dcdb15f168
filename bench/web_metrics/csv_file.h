// Writes and reads the web-metrics table as a CSV file. The file is in date order and has no
// header, and its dates look like 2024-01-31 23:59:59.
#pragma once

#include <cstdint>
#include <filesystem>

#include "web_metrics/row_store.h"

namespace bench::web_metrics {

void writeCsv(const std::filesystem::path& file, std::int64_t tableRows);

// Loads a file from writeCsv() in one commit. It validates nothing, so no engine's own loader would
// be faster.
void loadCsv(const std::filesystem::path& file, RowStore& store);

}  // namespace bench::web_metrics
