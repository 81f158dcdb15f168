#include "storage/bucket/blob_format.h"

#include <algorithm>

#include "base/common/bytes.h"
#include "base/common/hash.h"

namespace bennu::blob_format {
namespace {

std::uint64_t checksumOfPage(std::uint64_t id, std::uint64_t page, std::string_view content) {
  return hashBytes(content, id + page);
}

}  // namespace

std::uint64_t storedBytes(const Blob& blob, std::uint64_t first, std::uint64_t end) {
  const std::uint64_t content = std::min(end * pageContent, blob.size) - first * pageContent;
  return content + (content + pageContent - 1) / pageContent * sizeof(std::uint64_t);
}

std::string encodePages(std::uint64_t id, std::uint64_t firstPage, std::string_view content) {
  std::string pages;
  pages.reserve((content.size() / pageContent + 1) * pageBytes);
  for (std::uint64_t page = firstPage; !content.empty(); ++page) {
    const std::string_view piece = takeBytes(content, std::min(content.size(), pageContent));
    pages += piece;
    appendLittleEndian(pages, checksumOfPage(id, page, piece));
  }
  return pages;
}

bool arePagesSound(std::uint64_t id, std::uint64_t firstPage, std::string_view pages) {
  for (std::uint64_t page = firstPage; pages.size() > sizeof(std::uint64_t); ++page) {
    const std::string_view content =
        takeBytes(pages, std::min(pages.size(), pageBytes) - sizeof(std::uint64_t));
    if (takeLittleEndian<std::uint64_t>(pages) != checksumOfPage(id, page, content)) return false;
  }
  return pages.empty();
}

void copyContent(std::string_view pages, std::size_t offset, std::span<char> out) {
  while (!out.empty()) {
    const std::size_t within = offset % pageContent;
    const std::size_t size = std::min(out.size(), pageContent - within);
    pages.copy(out.data(), size, offset / pageContent * pageBytes + within);
    offset += size;
    out = out.subspan(size);
  }
}

}  // namespace bennu::blob_format
