#include "engine/database/advisory_locks.h"

#include <algorithm>

#include "base/common/error.h"

namespace bennu {

bool AdvisoryLocks::acquire(const SessionAccess& owner, const Lock& lock,
                            absl::FunctionRef<bool()> keepsWaiting) {
  constexpr std::size_t maxHeld = 100'000;
  const auto conflicts = [&](const auto& each) {
    const Holder& holder = each.second;
    return holder.owner != &owner && holder.lock.isPair == lock.isPair &&
           !(holder.lock.isShared && lock.isShared);
  };
  std::unique_lock guard(mutex_);
  while (std::any_of(held_.lower_bound(lock.key), held_.upper_bound(lock.key), conflicts)) {
    guard.unlock();
    if (!keepsWaiting()) return false;
    guard.lock();
    if (std::any_of(held_.lower_bound(lock.key), held_.upper_bound(lock.key), conflicts))
      released_.wait_for(guard, std::chrono::milliseconds(20));
  }
  if (held_.size() >= maxHeld)
    fail(ErrorCode::LimitExceeded, "A database has at most {} advisory locks.", maxHeld);
  held_.emplace(lock.key, Holder{&owner, lock});
  return true;
}

bool AdvisoryLocks::release(const SessionAccess& owner, const Lock& lock) {
  const std::scoped_lock guard(mutex_);
  const auto [first, last] = held_.equal_range(lock.key);
  const auto found = std::find_if(first, last, [&](const auto& each) {
    return each.second.owner == &owner && each.second.lock == lock;
  });
  if (found == last) return false;
  held_.erase(found);
  released_.notify_all();
  return true;
}

void AdvisoryLocks::releaseAll(const SessionAccess& owner, bool ofTransaction) noexcept {
  const std::scoped_lock guard(mutex_);
  std::erase_if(held_, [&](const auto& each) {
    return each.second.owner == &owner && each.second.lock.endsWithTransaction == ofTransaction;
  });
  released_.notify_all();
}

}  // namespace bennu
