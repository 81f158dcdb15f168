// gzip, and the encodings of text.
#pragma once

#include "storage/parquet/file_library.h"

namespace bennu::files {

[[nodiscard]] std::unique_ptr<ByteFilter> makeCompressor();
[[nodiscard]] std::unique_ptr<ByteFilter> makeDecompressor();
[[nodiscard]] std::unique_ptr<ByteFilter> makeTranscoder(const std::string& from,
                                                         const std::string& to);

}  // namespace bennu::files
