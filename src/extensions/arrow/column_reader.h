#pragma once

#include <parquet/file_reader.h>

#include "extensions/arrow/parquet_types.h"

namespace bennu::files {

// Returns a reader for the column `leaf` in the row group `group`. The reader owns `file`.
[[nodiscard]] std::unique_ptr<ColumnReader> makeColumnReader(
    std::unique_ptr<parquet::ParquetFileReader> file, int group, const Leaf& leaf);

}  // namespace bennu::files
