#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace bennu {

// Lets commits to different rows run concurrently, and serialises commits that share a row.
//
// A commit requests the locks on all of its keys at once, as sorted hashes, and waits for every
// earlier request that shares a hash. A request only ever waits for earlier requests, so there can
// be no deadlock. A commit that overlaps no other in time does no locking work per key.
class RowLocks {
  struct Request;

 public:
  // Holds the locks on a set of keys until it is destroyed.
  class Guard {
   public:
    // Blocks until every earlier request that shares a key has been released.
    Guard(RowLocks& locks, std::vector<std::uint64_t> keyHashes);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

   private:
    RowLocks& locks_;
    std::shared_ptr<Request> request_;
  };

 private:
  struct Request {
    std::vector<std::uint64_t> keyHashes;
    std::atomic<int> isReleased = 0;
  };

  std::mutex mutex_;
  std::vector<std::shared_ptr<Request>> requests_;
};

// The locks that commits take. A commit locks its rows first, and then the values that it adds to
// unique indexes.
struct CommitLocks {
  RowLocks rows;
  RowLocks uniqueValues;
};

}  // namespace bennu
