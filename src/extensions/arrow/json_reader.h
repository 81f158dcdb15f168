// Reads a struct, a map or a nested list of a Parquet file as JSON text.
#pragma once

#include <parquet/file_reader.h>
#include <memory>

#include "storage/parquet/file_library.h"

namespace bennu::files {

// Returns a reader for the top-level field `field` in the row group `group`. The reader owns
// `file`.
[[nodiscard]] std::unique_ptr<ColumnReader> makeJsonReader(
    std::unique_ptr<parquet::ParquetFileReader> file, int group, int field);

}  // namespace bennu::files
