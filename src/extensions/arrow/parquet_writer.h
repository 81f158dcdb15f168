#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

[[nodiscard]] std::unique_ptr<ParquetWriter> makeParquetWriter(ByteSink& file,
                                                               std::vector<Field> fields,
                                                               std::string_view compression);

}  // namespace bennu::files
