#include "storage/locks/table_lock.h"

#include <utility>

namespace bennu {

void Gate::lock() {
  std::unique_lock lock(mutex_);
  opened_.wait(lock, [&] { return !isClosed_; });
  isClosed_ = true;
  emptied_.wait(lock, [&] { return passing_ == 0; });
}

// Those who waited are let in before the gate can close again, so DDL cannot starve commits either.
void Gate::unlock() {
  const std::scoped_lock lock(mutex_);
  isClosed_ = false;
  passing_ = std::exchange(waitingToPass_, 0);
  ++openings_;
  opened_.notify_all();
}

void Gate::lock_shared() {
  std::unique_lock lock(mutex_);
  if (!isClosed_) {
    ++passing_;
    return;
  }
  ++waitingToPass_;
  opened_.wait(lock, [&, seen = openings_] { return openings_ != seen; });
}

void Gate::unlock_shared() {
  const std::scoped_lock lock(mutex_);
  if (--passing_ == 0 && isClosed_) emptied_.notify_one();
}

}  // namespace bennu
