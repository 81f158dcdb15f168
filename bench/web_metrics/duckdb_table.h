// The web-metrics table in DuckDB. It is only scanned, so it has no key.
#pragma once

#include <cstdint>
#include <filesystem>

namespace bench::web_metrics {

// Creates the database in `directory`, with the rows in date order.
void loadDuckDbTable(const std::filesystem::path& directory, std::int64_t tableRows);

}  // namespace bench::web_metrics
