// Parquet's own checksums cover the data of each page, but not its header. So a file of Bennu's
// also has the XXH3-64 of each whole column chunk, in its footer.
#pragma once

#include <cstdint>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace bennu::files {

// The keys of the footer's metadata. The first has 16 hex digits for each chunk, in the file's
// order.
inline constexpr std::string_view checksumsKey = "bennu.checksums";
inline constexpr std::string_view noteKey = "bennu.note";
inline constexpr std::size_t checksumDigits = 16;
inline constexpr std::string_view writerName = "bennu version 1.0.0";

}  // namespace bennu::files
