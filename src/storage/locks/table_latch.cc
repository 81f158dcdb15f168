#include "storage/locks/table_latch.h"

#include <utility>

namespace bennu {

void TableLatch::lock() {
  std::unique_lock lock(mutex_);
  unlocked_.wait(lock, [&] { return !isExclusive_; });
  isExclusive_ = true;
  sharersLeft_.wait(lock, [&] { return sharers_ == 0; });
}

// The threads that are waiting for shared mode get the lock before anyone can take it exclusively
// again, so DDL cannot starve commits either.
void TableLatch::unlock() {
  const std::scoped_lock lock(mutex_);
  isExclusive_ = false;
  sharers_ = std::exchange(waitingSharers_, 0);
  ++unlockCount_;
  unlocked_.notify_all();
}

void TableLatch::lock_shared() {
  std::unique_lock lock(mutex_);
  if (!isExclusive_) {
    ++sharers_;
    return;
  }
  ++waitingSharers_;
  unlocked_.wait(lock, [&, seen = unlockCount_] { return unlockCount_ != seen; });
}

void TableLatch::unlock_shared() {
  const std::scoped_lock lock(mutex_);
  if (--sharers_ == 0 && isExclusive_) sharersLeft_.notify_one();
}

}  // namespace bennu
