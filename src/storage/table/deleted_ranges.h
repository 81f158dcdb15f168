#pragma once

#include <deque>
#include <mutex>

#include "storage/kv/storage.h"

namespace bennu {

// Tracks the key ranges of a store that have been deleted with a range tombstone, and whose disk
// space has not yet been reclaimed. It is thread-safe.
class DeletedRanges {
 public:
  // Records `span`. Call this after its deletion has been written.
  void add(const Storage& storage, KeySpan span);
  // Compacts the deleted ranges that no snapshot can still read. Returns whether there were any.
  bool reclaim(const Storage& storage, const KeySpace& keySpace, const Cancellation& cancellation);

 private:
  struct DeletedRange {
    // Snapshots at or after this sequence number do not see the range's rows.
    std::uint64_t unreadFrom = 0;
    KeySpan span;
  };

  std::mutex mutex_;
  std::deque<DeletedRange> spans_;
  std::mutex reclaimMutex_;
};

}  // namespace bennu
