// Parquet's own checksums cover the data of each page, but not the page's header. A file that Bennu
// writes therefore also has the XXH3-64 hash of each whole column chunk in its footer.
#pragma once

#include <cstdint>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace bennu::files {

// These are keys in the footer's metadata. The value of checksumsKey has 16 hexadecimal digits for
// each column chunk, in file order.
inline constexpr std::string_view checksumsKey = "bennu.checksums";
inline constexpr std::string_view noteKey = "bennu.note";
inline constexpr std::size_t checksumDigits = 16;
inline constexpr std::string_view writerName = "bennu version 1.0.0";

}  // namespace bennu::files
