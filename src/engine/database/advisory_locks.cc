#include "engine/database/advisory_locks.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>
#include <set>

#include "base/common/error.h"
#include "base/common/postgres_states.h"

namespace bennu {

std::vector<const SessionAccess*> AdvisoryLocks::blockersOf(const SessionAccess* owner,
                                                            const Lock& lock) const {
  std::vector<const SessionAccess*> blockers;
  for (auto [each, end] = held_.equal_range(lock.key); each != end; ++each) {
    const Holder& holder = each->second;
    if (holder.owner != owner && holder.lock.isPair == lock.isPair &&
        !(holder.lock.isShared && lock.isShared))
      blockers.push_back(holder.owner);
  }
  return blockers;
}

bool AdvisoryLocks::isDeadlocked(const SessionAccess& owner) const {
  std::set<const SessionAccess*> reached;
  for (std::vector pending{&owner}; !pending.empty();) {
    const auto wait = awaited_.find(pending.back());
    pending.pop_back();
    if (wait == awaited_.end()) continue;
    for (const SessionAccess* blocker : blockersOf(wait->first, wait->second)) {
      if (reached.insert(blocker).second) pending.push_back(blocker);
    }
  }
  return reached.contains(&owner);
}

bool AdvisoryLocks::acquire(const SessionAccess& owner, const Lock& lock,
                            absl::FunctionRef<bool()> keepsWaiting) {
  constexpr std::size_t maxHeld = 100'000;
  std::unique_lock guard(mutex_);
  const absl::Cleanup endWait = [&] {
    if (!guard) guard.lock();
    awaited_.erase(&owner);
  };
  while (!blockersOf(&owner, lock).empty()) {
    guard.unlock();
    if (!keepsWaiting()) return false;
    guard.lock();
    awaited_[&owner] = lock;
    if (isDeadlocked(owner))
      failAs(states::deadlockDetected, {}, ErrorCode::Conflict,
             "Waiting for the advisory lock {} would be a deadlock.", lock.key);
    if (!blockersOf(&owner, lock).empty()) released_.wait_for(guard, std::chrono::milliseconds(20));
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
