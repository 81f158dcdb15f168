#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

// Implements Library::writeParquet with Arrow's Parquet writer.
[[nodiscard]] std::unique_ptr<ParquetWriter> makeParquetWriter(ByteSink& file,
                                                               std::vector<Field> fields,
                                                               std::string_view compression);

}  // namespace bennu::files
