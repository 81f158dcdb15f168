// Keeps a chunk's patch, with the place of each row among the segments, from one scan to the next.
// Reading and placing a patch costs far more than scanning its chunk.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/types/vector.h"

namespace bennu {

struct PatchRow {
  std::string_view key;    // Stored.
  std::string_view value;  // Empty if it is deleted.

  // Once it is located: the first row of the segments whose key is not below this one's, and
  // whether it is this one's.
  std::uint32_t block = 0;
  RowIndex position = 0;
  bool replaces = false;
};

// Thread-safe.
class PatchCache {
 public:
  // The bytes that the caches of one store hold.
  using Tally = std::shared_ptr<std::atomic<std::size_t>>;

  struct Entry {
    std::uint64_t sequence = 0;  // Of the snapshot that it was read at.
    Arena bytes;
    std::vector<PatchRow> rows;
  };

  // A commit calls these before it writes to the patch, and after it has ended in any way.
  void beginWrite() { ++writers_; }
  void endWrite(std::uint64_t latestSequence);

  // Null unless it has the patch as it is in a snapshot, which was taken before this call.
  [[nodiscard]] std::shared_ptr<const Entry> find(std::uint64_t sequence) const;
  // Keeps the entry, unless it is out of date or would take the tally past `maxBytes`.
  void offer(const std::shared_ptr<const Entry>& entry, const Tally& tally, std::size_t maxBytes);
  void clear();

 private:
  std::atomic<int> writers_ = 0;
  mutable std::mutex mutex_;
  std::uint64_t lastWrite_ = 0;  // No write to the patch has a later sequence number.
  std::shared_ptr<const Entry> entry_;
};

}  // namespace bennu
