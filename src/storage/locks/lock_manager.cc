#include "storage/locks/lock_manager.h"

#include <algorithm>
#include <ranges>

namespace bennu {
namespace {

bool modesConflict(LockMode one, LockMode other) {
  return one == LockMode::Exclusive || other == LockMode::Exclusive;
}

}  // namespace

bool LockManager::holds(const Party& party, LockKey key, LockMode mode) const {
  const auto found = locks_.find(key);
  if (found != locks_.end() && std::ranges::count(found->second.holders, &party) > 0 &&
      (found->second.isExclusive || mode == LockMode::Shared))
    return true;
  return !party.spilled.empty() && party.spilled.find(key) >= mode;
}

LockManager::Grant LockManager::tryGrant(Party& party, LockKey key, LockMode mode) {
  if (!spillers_.empty() || !queues_.empty()) {
    Parties blockers;
    addSpilledHolders(party, key, mode, blockers);
    if (!mayOvertake(party, key)) addEarlierWaiters(party, key, mode, blockers);
    if (!blockers.empty()) return holds(party, key, mode) ? Grant::AlreadyHeld : Grant::Refused;
  }
  Lock& lock = locks_[key];
  const bool isHolder = std::ranges::count(lock.holders, &party) > 0;
  if (isHolder && (lock.isExclusive || mode == LockMode::Shared)) return Grant::AlreadyHeld;
  const bool hasOtherHolders = lock.holders.size() > (isHolder ? 1U : 0U);
  if (hasOtherHolders && (lock.isExclusive || mode == LockMode::Exclusive)) return Grant::Refused;
  if (!isHolder) lock.holders.push_back(&party);
  lock.isExclusive = mode == LockMode::Exclusive;
  return isHolder ? Grant::Upgraded : Grant::Granted;
}

void LockManager::release(Party& party, LockKey key, Grant grant, Wakeups& wakeups) noexcept {
  constexpr std::size_t maxIdleCapacity = 16'384;
  const auto found = locks_.find(key);
  Lock& lock = found->second;
  lock.isExclusive = false;
  if (grant == Grant::Granted) lock.holders.erase(std::ranges::find(lock.holders, &party));
  if (lock.holders.empty()) locks_.erase(found);
  if (locks_.empty() && locks_.capacity() > maxIdleCapacity) locks_ = {};
  if (!queues_.empty()) wakeNext(key, wakeups);
}

void LockManager::setSpilled(Party& party, SpilledLocks locks) {
  std::erase(spillers_, &party);
  if (!locks.empty()) spillers_.push_back(&party);
  party.spilled = std::move(locks);
  Wakeups wakeups;
  for (const auto& [key, queue] : queues_) wakeNext(key, wakeups);
}

void LockManager::enqueue(Party& party, LockKey key, LockMode mode) {
  queues_[key].push_back(&party);
  party.isWaiting = true;
  party.waitingSince = std::chrono::steady_clock::now();
  party.key = key;
  party.mode = mode;
}

void LockManager::dequeue(Party& party) noexcept {
  party.isWaiting = party.jumpsQueue = false;
  const auto queue = queues_.find(party.key);
  std::erase(queue->second, &party);
  if (queue->second.empty()) return queues_.erase(queue);
  const auto lock = locks_.find(party.key);
  Wakeups wakeups;
  if (lock == locks_.end() || !lock->second.isExclusive) wakeNext(party.key, wakeups);
}

void LockManager::wakeNext(LockKey key, Wakeups& wakeups) noexcept {
  const auto queue = queues_.find(key);
  if (queue == queues_.end()) return;
  for (Party* waiter : queue->second) {
    if (waiter == queue->second.front() || waiter->jumpsQueue || waiter->mode == LockMode::Shared)
      wakeups.add(*waiter);
  }
}

void LockManager::addSpilledHolders(const Party& party, LockKey key, LockMode mode,
                                    Parties& blockers) const {
  if (!lock_keys::isOfData(key)) return;
  for (Party* other : spillers_) {
    const std::optional<LockMode> held = other == &party ? std::nullopt : other->spilled.find(key);
    if (held && modesConflict(*held, mode)) blockers.push_back(other);
  }
}

bool LockManager::mayOvertake(const Party& party, LockKey key) const {
  constexpr std::chrono::milliseconds patience(5);
  if (party.isWaiting || !lock_keys::isOfData(key)) return false;
  const auto queue = queues_.find(key);
  return queue == queues_.end() ||
         std::chrono::steady_clock::now() - queue->second.front()->waitingSince < patience;
}

// It stops at a waiter that itself waits for all those before it.
void LockManager::addEarlierWaiters(const Party& party, LockKey key, LockMode mode,
                                    Parties& blockers) const {
  const auto queue = queues_.find(key);
  if (queue == queues_.end() || party.jumpsQueue) return;
  const std::ranges::subrange earlier(queue->second.begin(),
                                      std::ranges::find(queue->second, &party));
  for (Party* other : std::views::reverse(earlier)) {
    if (modesConflict(other->mode, mode)) blockers.push_back(other);
    if (other->mode == LockMode::Exclusive && !other->jumpsQueue) break;
  }
}

LockManager::Parties LockManager::blockersOf(const Party& party, bool countsQueue) const {
  Parties blockers;
  const auto lock = locks_.find(party.key);
  if (lock != locks_.end() && (lock->second.isExclusive || party.mode == LockMode::Exclusive)) {
    for (Party* holder : lock->second.holders) {
      if (holder != &party) blockers.push_back(holder);
    }
  }
  addSpilledHolders(party, party.key, party.mode, blockers);
  if (countsQueue) addEarlierWaiters(party, party.key, party.mode, blockers);
  return blockers;
}

std::vector<LockManager::Party*> LockManager::findCycle(Party& start, bool countsQueue) {
  const std::uint64_t search = ++searches_;
  std::vector<Party*> path{&start};
  std::vector<Parties> unvisited{blockersOf(start, countsQueue)};
  while (!path.empty()) {
    if (unvisited.back().empty()) {
      path.pop_back();
      unvisited.pop_back();
      continue;
    }
    Party* next = unvisited.back().back();
    unvisited.back().pop_back();
    if (next == &start) break;
    if (!next->isWaiting || std::exchange(next->lastSearch, search) == search) continue;
    path.push_back(next);
    unvisited.push_back(blockersOf(*next, countsQueue));
  }
  return path;
}

bool LockManager::isDeadlocked(Party& party) {
  while (true) {
    const std::vector<Party*> cycle = findCycle(party, /*countsQueue=*/true);
    if (cycle.empty()) return false;
    if (!findCycle(party, /*countsQueue=*/false).empty()) return true;
    for (Party* waiter : cycle) {
      waiter->jumpsQueue = true;
      waiter->wake->notify_one();
    }
  }
}

}  // namespace bennu
