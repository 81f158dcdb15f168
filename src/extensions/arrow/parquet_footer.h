#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

// Implements Library::parseFooter with Arrow's Parquet reader.
[[nodiscard]] std::unique_ptr<const Footer> parseParquetFooter(std::string_view bytes);

}  // namespace bennu::files
