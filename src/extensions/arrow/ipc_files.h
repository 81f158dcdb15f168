// Files in Arrow's IPC formats.
#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

void readIpcFile(std::shared_ptr<const ByteSource> file, ArrowArrayStream* out);

[[nodiscard]] std::unique_ptr<ArrowFileWriter> makeIpcWriter(ByteSink& file, ArrowSchema* schema,
                                                             std::string_view compression);

}  // namespace bennu::files
