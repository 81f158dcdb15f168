// Streaming filters that compress and decompress gzip, and convert between text encodings.
#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

[[nodiscard]] std::unique_ptr<ByteFilter> makeCompressor();
[[nodiscard]] std::unique_ptr<ByteFilter> makeDecompressor();
// Returns null if iconv does not know one of the encodings.
[[nodiscard]] std::unique_ptr<ByteFilter> makeTranscoder(const std::string& from,
                                                         const std::string& to);

}  // namespace bennu::files
