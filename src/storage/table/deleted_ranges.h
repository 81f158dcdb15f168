#pragma once

#include <deque>
#include <mutex>

#include "storage/kv/storage.h"

namespace bennu {

// The keys that have been deleted one by one: how many, and the lowest and the highest.
struct DeletedKeys {
  std::uint64_t count = 0;
  std::string lowest;
  std::string highest;

  void add(std::string_view key) {
    if (count++ == 0 || key < lowest) lowest = key;
    if (key > highest) highest = key;
  }
};

// Tracks the key ranges of a store whose rows have been deleted, and whose disk space has not yet
// been reclaimed. It is thread-safe.
class DeletedRanges {
 public:
  // Records keys. Call this after their deletion has been written.
  void add(const DeletedKeys& keys);
  // Turns the recorded keys into a range to reclaim, if a compaction would free enough for what it
  // rewrites. `storedRows` estimates the store's rows. Returns the number of keys, or else zero.
  std::uint64_t takeKeysIfDue(const Storage& storage, const KeySpace& keySpace,
                              std::uint64_t storedRows);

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
  DeletedKeys keys_;
  std::uint64_t keysSeen_ = 0;  // The count at the last call of takeKeysIfDue().

  std::mutex reclaimMutex_;
};

}  // namespace bennu
