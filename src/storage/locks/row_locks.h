#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace bennu {

// Lets commits to different rows run together, and those that share a row take turns.
//
// A commit claims all of its keys at once, as sorted hashes, and waits for the earlier claims that
// share one. Waits only ever point back in time, so there is no deadlock, and a commit that meets
// no other pays nothing for each key.
class RowLocks {
  struct Request;

 public:
  class Guard {
   public:
    // Returns once no earlier claim shares a key.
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

// A commit claims its rows, and then the unique values that it takes.
struct CommitLocks {
  RowLocks rows;
  RowLocks uniqueValues;
};

}  // namespace bennu
