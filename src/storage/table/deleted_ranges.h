#pragma once

#include <deque>
#include <mutex>

#include "storage/kv/storage.h"

namespace bennu {

// The spans of a store that have been deleted whole, and whose space has yet to be given back.
// Thread-safe.
class DeletedRanges {
 public:
  void add(const Storage& storage, KeySpan span);
  // Compacts those that no snapshot still reads. Returns whether there were any.
  bool reclaim(const Storage& storage, const ColumnFamily& family,
               const Cancellation& cancellation);

 private:
  struct DeletedRange {
    std::uint64_t unreadFrom = 0;
    KeySpan span;
  };

  std::mutex mutex_;
  std::deque<DeletedRange> spans_;
  std::mutex reclaimMutex_;
};

}  // namespace bennu
