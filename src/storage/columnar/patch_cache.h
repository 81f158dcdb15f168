// Caches a chunk's patch between scans, together with each patch row's position in the segments.
// Reading a patch and finding those positions costs far more than scanning the chunk.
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
  std::string_view key;    // The stored key.
  std::string_view value;  // The stored value, or empty if the row is deleted.

  // ChunkPatch fills in these fields. `block` and `position` identify the first row of the segments
  // whose key is not below `key`, and `replaces` says whether the two keys are equal.
  std::uint32_t block = 0;
  RowIndex position = 0;
  bool replaces = false;
};

// This class is thread-safe.
class PatchCache {
 public:
  // The total bytes held by the patch caches of one store.
  using Tally = std::shared_ptr<std::atomic<std::size_t>>;

  struct Entry {
    std::uint64_t sequence = 0;  // The sequence number of the snapshot that was read.
    Arena bytes;
    std::vector<PatchRow> rows;
  };

  // A commit calls beginWrite() before it writes to the patch, and endWrite() when it ends, whether
  // or not it succeeded.
  void beginWrite() { ++writers_; }
  void endWrite(std::uint64_t latestSequence);

  // Returns the patch as the snapshot with this sequence number sees it, or null if that is not
  // cached. The snapshot must have been taken before this call.
  [[nodiscard]] std::shared_ptr<const Entry> find(std::uint64_t sequence) const;
  // Caches the entry, unless it is out of date or would raise `tally` above `maxBytes`.
  void offer(const std::shared_ptr<const Entry>& entry, const Tally& tally, std::size_t maxBytes);
  void clear();

 private:
  std::atomic<int> writers_ = 0;
  mutable std::mutex mutex_;
  std::uint64_t lastWrite_ = 0;  // No write to the patch has a later sequence number.
  std::shared_ptr<const Entry> entry_;
};

}  // namespace bennu
