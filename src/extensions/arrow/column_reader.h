#pragma once

#include <parquet/file_reader.h>

#include "extensions/arrow/parquet_types.h"

namespace bennu::files {

[[nodiscard]] std::unique_ptr<ColumnReader> makeColumnReader(
    std::unique_ptr<parquet::ParquetFileReader> file, int group, const Leaf& leaf);

}  // namespace bennu::files
