#pragma once

#include "cold/file_library.h"

namespace bennu::files {

[[nodiscard]] std::unique_ptr<const Footer> parseParquetFooter(std::string_view bytes);

}  // namespace bennu::files
