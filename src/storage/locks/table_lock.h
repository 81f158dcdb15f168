#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace bennu {

// A table's gate: commits pass it together, and DDL takes it alone. Readers never come to it.
// One who waits to take it alone keeps new commits out, so a stream of them cannot starve DDL.
// It works with std::unique_lock and std::shared_lock.
class Gate {
 public:
  void lock();
  void unlock();
  void lock_shared();    // NOLINT(readability-identifier-naming)
  void unlock_shared();  // NOLINT(readability-identifier-naming)

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  std::condition_variable emptied_;
  std::size_t passing_ = 0;
  std::size_t waitingToPass_ = 0;
  std::size_t openings_ = 0;
  bool isClosed_ = false;
};

}  // namespace bennu
