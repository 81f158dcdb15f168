#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <vector>

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "storage/locks/lock_manager.h"

namespace bennu {

// Describes a lock for an error message, as in {"a row of", table.name}.
struct LockSubject {
  std::string_view part;
  const QualifiedName& name;
};

// The locks of one transaction. It is not thread-safe.
//
// A call that waits throws Conflict as soon as its wait closes a cycle, LockNotAvailable when the
// timeout has passed, and whatever the cancellation throws.
class LockOwner {
 public:
  // A point in the order in which the locks were taken.
  using Mark = std::uint64_t;

  // Releases the locks that were taken during its lifetime.
  class Scope {
   public:
    explicit Scope(LockOwner& owner) : owner_(owner), mark_(owner.mark()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { owner_.releaseTo(mark_); }

   private:
    LockOwner& owner_;
    Mark mark_;
  };

  // When the locks outgrow their share of `budget`, they are moved to files in `spillDirectory`.
  LockOwner(LockManager& manager, const MemoryBudget& budget, std::filesystem::path spillDirectory);
  LockOwner(const LockOwner&) = delete;
  LockOwner& operator=(const LockOwner&) = delete;
  ~LockOwner() { releaseAll(); }

  // Sets the longest wait for one lock. Zero means no limit.
  void setTimeout(std::chrono::milliseconds timeout) { timeout_ = timeout; }
  // Sets what can end a wait early, which may be null, and returns what did so before.
  const Cancellation* exchangeCancellation(const Cancellation* cancellation) {
    return std::exchange(cancellation_, cancellation);
  }
  [[nodiscard]] const Cancellation* cancellation() const { return cancellation_; }

  [[nodiscard]] bool holdsAny() const { return !held_.empty() || !party_.spilled.empty(); }
  [[nodiscard]] bool holds(LockKey key, LockMode mode) const;

  // Waits for a lock. Returns false if this owner held it already.
  bool acquire(LockKey key, LockMode mode, const LockSubject& subject);
  // Takes all of the locks if that needs no wait, and otherwise none.
  [[nodiscard]] bool tryAcquireAll(std::span<const LockKey> keys, LockMode mode);
  [[nodiscard]] bool tryAcquire(LockKey key, LockMode mode) {
    return tryAcquireAll({&key, 1}, mode);
  }
  // Waits for all of the locks. Two such calls never deadlock with each other. At first it holds
  // none of the locks while it waits, so it seldom takes part in any deadlock.
  void acquireAll(std::span<const LockKey> keys, LockMode mode, const LockSubject& subject);

  [[nodiscard]] Mark mark() const { return nextNumber_; }
  // Releases the locks that were taken after `mark`, except those that have been spilled.
  void releaseTo(Mark mark) noexcept;
  void releaseAll() noexcept;

 private:
  struct Held {
    LockKey key;
    Mark number;
    LockMode mode;
    LockManager::Grant grant;
  };

  // Asks for a lock once, and notes it if it is granted. Requires the manager's mutex.
  LockManager::Grant request(LockKey key, LockMode mode);
  // Takes locks in order until one needs a wait, and returns the number taken.
  std::size_t acquireWhileFree(std::span<const LockKey> keys, LockMode mode);
  void wait(std::unique_lock<std::mutex>& guard, LockKey key, LockMode mode,
            const LockSubject& subject);
  void spillIfLarge();

  LockManager& manager_;
  std::size_t maxHeld_;
  std::filesystem::path spillDirectory_;
  std::chrono::milliseconds timeout_{0};
  const Cancellation* cancellation_ = nullptr;
  LockManager::Party party_;
  std::vector<Held> held_;
  std::size_t heldAfterSpill_ = 0;
  Mark nextNumber_ = 0;
};

}  // namespace bennu
