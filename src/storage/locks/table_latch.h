#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace bennu {

// A table's reader-writer latch, which is held only while a commit is being stored. A commit holds
// it in shared mode, and DDL and bulk commits hold it exclusively. Queries never take it. A thread
// that waits for exclusive mode keeps new commits out, so a stream of commits cannot starve it.
//
// Deadlock detection does not know of latches. So a thread takes latches in the order of their
// tables' ids, and never waits for a lock of the LockManager while it holds one.
class TableLatch {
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
