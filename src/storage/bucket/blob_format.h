// A blob is stored as pages that each end in a checksum, which also covers the blob's id and the
// page's number. So any page can be verified by itself, whether it comes from the bucket or from
// the cache.
#pragma once

#include <span>
#include <string>

#include "storage/bucket/journal.h"

namespace bennu::blob_format {

inline constexpr std::size_t pageBytes = 4096;
inline constexpr std::size_t pageContent = pageBytes - sizeof(std::uint64_t);
// A block is what the cache keeps, and the least that is fetched.
inline constexpr std::size_t pagesInBlock = 64;
inline constexpr std::size_t blockBytes = pagesInBlock * pageBytes;
inline constexpr std::size_t blockContent = pagesInBlock * pageContent;
// A part is one object. Parts are uploaded while the rest of their blob is still being written.
inline constexpr std::size_t blocksInPart = 32;
inline constexpr std::size_t partContent = blocksInPart * blockContent;

[[nodiscard]] inline std::uint64_t blockCount(const Blob& blob) {
  return (blob.size + blockContent - 1) / blockContent;
}

// Returns the stored size of the pages from `first` up to `end`. The last page of a blob is short.
[[nodiscard]] std::uint64_t storedBytes(const Blob& blob, std::uint64_t first, std::uint64_t end);

[[nodiscard]] std::string encodePages(std::uint64_t id, std::uint64_t firstPage,
                                      std::string_view content);
[[nodiscard]] bool arePagesSound(std::uint64_t id, std::uint64_t firstPage, std::string_view pages);
// Copies content, from an offset that counts only the content of `pages`.
void copyContent(std::string_view pages, std::size_t offset, std::span<char> out);

}  // namespace bennu::blob_format
