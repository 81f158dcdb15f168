#include "storage/locks/lock_owner.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>
#include <thread>

#include "base/common/error.h"
#include "base/common/postgres_states.h"

namespace bennu {
namespace {

using Grant = LockManager::Grant;

// A long list of keys is handled in parts, so that other transactions get the mutex in between.
constexpr std::size_t keysUnderOneMutex = 1024;

constexpr int yieldsBeforeWaiting = 8;

std::size_t maxLocksInMemory(const MemoryBudget& budget) {
  constexpr std::size_t bytesPerLock = 80;
  return std::clamp<std::size_t>(budget.limit() / 16 / bytesPerLock, 4096, 1 << 20);
}

}  // namespace

LockOwner::LockOwner(LockManager& manager, const MemoryBudget& budget,
                     std::filesystem::path spillDirectory)
    : manager_(manager),
      maxHeld_(maxLocksInMemory(budget)),
      spillDirectory_(std::move(spillDirectory)) {}

bool LockOwner::holds(LockKey key, LockMode mode) const {
  const std::scoped_lock guard(manager_.mutex);
  return manager_.holds(party_, key, mode);
}

Grant LockOwner::request(LockKey key, LockMode mode) {
  // The room is made first, so that a granted lock is never forgotten.
  if (held_.size() == held_.capacity()) held_.reserve(2 * held_.size() + 8);
  const Grant grant = manager_.tryGrant(party_, key, mode);
  if (grant >= Grant::Granted) held_.push_back({key, nextNumber_++, mode, grant});
  return grant;
}

bool LockOwner::acquire(LockKey key, LockMode mode, const LockSubject& subject) {
  spillIfLarge();
  std::unique_lock guard(manager_.mutex);
  Grant grant = request(key, mode);
  // Most locks are held for only one short commit, which is over sooner than a sleep would be.
  for (int yields = 0; grant == Grant::Refused && yields < yieldsBeforeWaiting; ++yields) {
    guard.unlock();
    std::this_thread::yield();
    guard.lock();
    grant = request(key, mode);
  }
  if (grant == Grant::Refused) wait(guard, key, mode, subject);
  return grant != Grant::AlreadyHeld;
}

void LockOwner::wait(std::unique_lock<std::mutex>& guard, LockKey key, LockMode mode,
                     const LockSubject& subject) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds cancellationPoll(20);
  const Clock::time_point deadline =
      timeout_.count() > 0 ? Clock::now() + timeout_ : Clock::time_point::max();

  manager_.enqueue(party_, key, mode);
  const absl::Cleanup leaveQueue = [&] {
    if (!guard) guard.lock();
    manager_.dequeue(party_);
  };
  if (manager_.isDeadlocked(party_)) {
    failAs(states::deadlockDetected, {}, ErrorCode::Conflict,
           "Waiting for {} {} would be a deadlock. The transaction is rolled back, and can be run "
           "again.",
           subject.part, subject.name.toSql());
  }
  for (Clock::time_point nextPoll = Clock::now() + cancellationPoll;
       request(key, mode) == Grant::Refused;) {
    const Clock::time_point now = Clock::now();
    if (now >= deadline) {
      fail(ErrorCode::LockNotAvailable,
           "Another transaction has held {} {} for longer than the lock timeout of {} ms.",
           subject.part, subject.name.toSql(), timeout_.count());
    }
    if (now < nextPoll) {
      party_.wake->wait_until(guard, std::min(nextPoll, deadline));
      continue;
    }
    // The check may call the program's progress callback, so it must not hold the mutex.
    nextPoll = now + cancellationPoll;
    guard.unlock();
    if (cancellation_) cancellation_->check();
    guard.lock();
  }
}

std::size_t LockOwner::acquireWhileFree(std::span<const LockKey> keys, LockMode mode) {
  std::size_t taken = 0;
  while (taken < keys.size()) {
    spillIfLarge();
    const std::scoped_lock guard(manager_.mutex);
    for (const std::size_t end = std::min(keys.size(), taken + keysUnderOneMutex); taken < end;
         ++taken) {
      if (request(keys[taken], mode) == Grant::Refused) return taken;
    }
  }
  return taken;
}

bool LockOwner::tryAcquireAll(std::span<const LockKey> keys, LockMode mode) {
  const Mark start = mark();
  if (acquireWhileFree(keys, mode) == keys.size()) return true;
  releaseTo(start);
  return false;
}

void LockOwner::acquireAll(std::span<const LockKey> keys, LockMode mode,
                           const LockSubject& subject) {
  constexpr int waitsWithoutLocks = 3;
  const Mark start = mark();
  for (int waits = 0;; ++waits) {
    const std::size_t taken = acquireWhileFree(keys, mode);
    if (taken == keys.size()) return;
    releaseTo(start);
    if (waits == waitsWithoutLocks) break;
    acquire(keys[taken], mode, subject);
  }
  // The locks may never all be free at once, so from here on each is kept once it has been taken.
  std::vector sorted(keys.begin(), keys.end());
  std::ranges::sort(sorted);
  for (const LockKey key : sorted) acquire(key, mode, subject);
}

void LockOwner::releaseTo(Mark mark) noexcept {
  const auto hasMore = [&] { return !held_.empty() && held_.back().number >= mark; };
  while (hasMore()) {
    LockManager::Wakeups wakeups;
    const std::scoped_lock guard(manager_.mutex);
    for (std::size_t count = 0; count < keysUnderOneMutex && hasMore(); ++count) {
      manager_.release(party_, held_.back().key, held_.back().grant, wakeups);
      held_.pop_back();
    }
  }
}

void LockOwner::releaseAll() noexcept {
  if (!party_.spilled.empty()) {
    const std::scoped_lock guard(manager_.mutex);
    manager_.setSpilled(party_, {});
  }
  releaseTo(0);
  heldAfterSpill_ = 0;
  if (held_.capacity() > 4 * keysUnderOneMutex) held_ = std::vector<Held>();
}

void LockOwner::spillIfLarge() {
  if (held_.size() < heldAfterSpill_ + maxHeld_) return;
  std::vector<SpilledLocks::Lock> moved;
  std::vector<Held> kept;
  for (const Held& held : held_) {
    if (lock_keys::isOfData(held.key)) {
      moved.emplace_back(held.key, held.mode);
    } else {
      kept.push_back(held);
    }
  }
  SpilledLocks spilled = party_.spilled.with(std::move(moved), spillDirectory_);
  {
    const std::scoped_lock guard(manager_.mutex);
    manager_.setSpilled(party_, std::move(spilled));
  }
  std::erase_if(held_, [](const Held& held) { return !lock_keys::isOfData(held.key); });
  releaseTo(0);
  held_ = std::move(kept);
  heldAfterSpill_ = held_.size();
}

}  // namespace bennu
