#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/kv/storage.h"

namespace bennu {

// Tells a table's transactions what other commits have changed, so that they need not read rows
// again to find out. It is thread-safe.
class CommitTracker {
 public:
  // Appends the keys of the rows that a commit writes.
  using KeyLister = std::function<void(std::vector<std::string>& keys)>;

  // One commit to the table. It must exist from before its rows are stored until after, and must be
  // destroyed before the commit releases its latch and its locks.
  class Commit {
   public:
    // `listKeys` is null if the rows are too many to list.
    Commit(CommitTracker& tracker, const Storage& storage, KeyLister listKeys);
    Commit(const Commit&) = delete;
    Commit& operator=(const Commit&) = delete;
    ~Commit();

   private:
    friend class CommitTracker;

    CommitTracker& tracker_;
    const Storage& storage_;
    KeyLister listKeys_;
  };

  // Follows the keys that change between one snapshot and the next.
  class Watch {
   public:
    // `sequence` is that of the first snapshot.
    Watch(std::shared_ptr<CommitTracker> tracker, std::uint64_t sequence);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    // Moves on to the snapshot with this sequence number. Returns every key whose row may differ
    // from the last snapshot, or nothing if those keys are not known.
    [[nodiscard]] std::optional<std::vector<std::string>> advanceTo(std::uint64_t sequence);

   private:
    friend class CommitTracker;

    void record(const Commit& commit, std::uint64_t sequence) noexcept;

    std::shared_ptr<CommitTracker> tracker_;
    std::uint64_t sequence_;
    // The keys of finished commits, each with a sequence number at which the change is visible.
    std::vector<std::string> keys_;
    std::vector<std::uint64_t> visibleAt_;
    // Changes that are not in `keys_` are visible at this number.
    std::uint64_t unlistedUntil_ = 0;
  };

  // Returns false if no finished commit is missing from a snapshot. It may return true needlessly.
  [[nodiscard]] bool hasChangedSince(const Snapshot& snapshot) const {
    return lastSequence_ > snapshot.sequence();
  }

 private:
  std::atomic<std::uint64_t> lastSequence_ = 0;
  std::mutex mutex_;
  std::vector<const Commit*> commits_;
  std::vector<Watch*> watches_;
};

}  // namespace bennu
