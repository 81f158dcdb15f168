#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "storage/parquet/archive_note.h"
#include "storage/parquet/file_library.h"

namespace bennu {

struct ParsedFooter {
  std::unique_ptr<const files::Footer> footer;
  ArchiveNote note;
};

using ParsedFooterPtr = std::shared_ptr<const ParsedFooter>;

// Caches parsed footers by the hash of their bytes. This class is thread-safe.
//
// The cache is not told when a file is deleted, which another program may do too. So when it takes
// a new footer, it drops those that have not been used for a few minutes.
class FooterCache {
 public:
  // `maxBytes` limits the total size of the footers as they are encoded.
  explicit FooterCache(std::size_t maxBytes) : maxBytes_(maxBytes) {}

  // Returns the footer that `bytes` encode, and calls `parse` if it is not in the cache. `isOwn`
  // says whether Bennu reads the file as one that it wrote.
  [[nodiscard]] ParsedFooterPtr get(std::string_view bytes, bool isOwn,
                                    const std::function<ParsedFooter()>& parse);

 private:
  struct Entry {
    ParsedFooterPtr footer;
    std::size_t bytes = 0;
    std::int64_t usedAt = 0;
  };

  // Requires `mutex_`.
  void makeRoom(std::int64_t now);

  std::size_t maxBytes_;
  std::mutex mutex_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint64_t>, Entry> entries_;
  std::size_t bytes_ = 0;
  std::int64_t sweptAt_ = 0;
};

}  // namespace bennu
