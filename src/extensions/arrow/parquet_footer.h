#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

[[nodiscard]] std::unique_ptr<const Footer> parseParquetFooter(std::string_view bytes);

}  // namespace bennu::files
