#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace bennu {

// A table's reader-writer lock. Commits hold it in shared mode and DDL holds it exclusively.
// Queries never take it. A thread that waits for exclusive mode keeps new commits out, so a stream
// of commits cannot starve DDL. The lock works with std::unique_lock and std::shared_lock.
class TableLock {
 public:
  void lock();
  void unlock();
  void lock_shared();    // NOLINT(readability-identifier-naming)
  void unlock_shared();  // NOLINT(readability-identifier-naming)

 private:
  std::mutex mutex_;
  std::condition_variable unlocked_;
  std::condition_variable sharersLeft_;
  std::size_t sharers_ = 0;
  std::size_t waitingSharers_ = 0;
  std::size_t unlockCount_ = 0;
  bool isExclusive_ = false;
};

}  // namespace bennu
