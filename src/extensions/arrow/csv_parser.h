// Implements Library::parseCsv and Library::endOfCsvRows with Arrow's CSV parser.
#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

[[nodiscard]] std::optional<CsvRows> parseRows(std::string_view text, const CsvDialect& dialect,
                                               std::size_t width, std::size_t maxRows);
[[nodiscard]] std::size_t endOfRows(std::string_view text, const CsvDialect& dialect);

}  // namespace bennu::files
