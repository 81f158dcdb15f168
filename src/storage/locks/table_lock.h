#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace bennu {

// A table's gate: commits pass it together, and DDL takes it alone. Readers never come to it.
// One who waits to take it alone keeps new commits out, so a stream of them cannot starve DDL.
// It works with std::unique_lock and std::shared_lock.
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
