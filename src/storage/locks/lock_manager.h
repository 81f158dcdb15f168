#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "storage/locks/spilled_locks.h"

namespace bennu {

// The table of the locks that a database's transactions hold and wait for. Transactions use it
// through LockOwner, which holds `mutex` for every call.
//
// Requests that wait for a lock are granted in the order of their arrival, so no transaction
// starves. One jumps the queue only if waiting its turn would be the sole cause of a deadlock.
//
// A new request may take a free row lock ahead of a queue that is only a few milliseconds old.
// Otherwise a busy row would lie idle while each waiter is woken, and its queue would never drain.
class LockManager {
 public:
  // A transaction, as the table knows it.
  struct Party {
    SpilledLocks spilled;
    // The request that the transaction is waiting for, if `isWaiting` is set.
    bool isWaiting = false;
    LockKey key = 0;
    LockMode mode = LockMode::Shared;
    std::chrono::steady_clock::time_point waitingSince;
    bool jumpsQueue = false;
    std::shared_ptr<std::condition_variable> wake = std::make_shared<std::condition_variable>();
    std::uint64_t lastSearch = 0;  // The last search for a cycle that has visited it.
  };

  // Wakes waiting parties when it is destroyed, which is best done after `mutex` has been released.
  // A thread that is woken sooner may displace the mutex's holder, and so stall every transaction.
  class Wakeups {
   public:
    Wakeups() = default;
    Wakeups(const Wakeups&) = delete;
    Wakeups& operator=(const Wakeups&) = delete;
    ~Wakeups() {
      for (const auto& wake : wakes_) wake->notify_one();
    }

    void add(const Party& party) { wakes_.push_back(party.wake); }

   private:
    absl::InlinedVector<std::shared_ptr<std::condition_variable>, 4> wakes_;
  };

  enum class Grant : std::uint8_t { Refused, AlreadyHeld, Granted, Upgraded };

  std::mutex mutex;

  [[nodiscard]] bool holds(const Party& party, LockKey key, LockMode mode) const;
  [[nodiscard]] Grant tryGrant(Party& party, LockKey key, LockMode mode);
  // Undoes a grant, which must have been Granted or Upgraded.
  void release(Party& party, LockKey key, Grant grant, Wakeups& wakeups) noexcept;
  // Replaces the party's spilled locks.
  void setSpilled(Party& party, SpilledLocks locks);

  // Puts the party at the end of the queue for a lock. It is woken when tryGrant() may succeed.
  void enqueue(Party& party, LockKey key, LockMode mode);
  void dequeue(Party& party) noexcept;
  // Returns whether a party that has just been enqueued closes a cycle of waits that no change in
  // the order of the queues can break.
  [[nodiscard]] bool isDeadlocked(Party& party);

 private:
  struct Lock {
    absl::InlinedVector<Party*, 1> holders;
    bool isExclusive = false;
  };
  using Parties = absl::InlinedVector<Party*, 4>;

  void addSpilledHolders(const Party& party, LockKey key, LockMode mode, Parties& blockers) const;
  [[nodiscard]] bool mayOvertake(const Party& party, LockKey key) const;
  void addEarlierWaiters(const Party& party, LockKey key, LockMode mode, Parties& blockers) const;
  // Returns the parties that a waiting party waits for.
  [[nodiscard]] Parties blockersOf(const Party& party, bool countsQueue) const;
  // Returns the parties on a cycle of waits through `start`, or none if there is no such cycle.
  [[nodiscard]] std::vector<Party*> findCycle(Party& start, bool countsQueue);
  void wakeNext(LockKey key, Wakeups& wakeups) noexcept;

  absl::flat_hash_map<LockKey, Lock> locks_;
  absl::flat_hash_map<LockKey, std::vector<Party*>> queues_;
  std::vector<Party*> spillers_;
  std::uint64_t searches_ = 0;
};

}  // namespace bennu
