#pragma once

#include <absl/functional/function_ref.h>
#include <condition_variable>
#include <map>
#include <mutex>
#include <vector>

#include "sql/introspection/session_access.h"

namespace bennu {

// The locks on numbers that applications take with pg_advisory_lock(). They protect nothing of
// Bennu's own. It is thread-safe.
class AdvisoryLocks {
 public:
  using Lock = SessionAccess::AdvisoryLock;

  // A session may take a lock again, and must then release it as often. While another session holds
  // the lock, `keepsWaiting` is called now and then. The result is false if that returns false.
  // Throws Conflict if the wait closes a cycle of waits for advisory locks.
  bool acquire(const SessionAccess& owner, const Lock& lock,
               absl::FunctionRef<bool()> keepsWaiting);
  bool release(const SessionAccess& owner, const Lock& lock);
  void releaseAll(const SessionAccess& owner, bool ofTransaction) noexcept;

 private:
  struct Holder {
    const SessionAccess* owner;
    Lock lock;
  };

  // Both functions require that mutex_ is held.
  [[nodiscard]] std::vector<const SessionAccess*> blockersOf(const SessionAccess* owner,
                                                             const Lock& lock) const;
  [[nodiscard]] bool isDeadlocked(const SessionAccess& owner) const;

  std::mutex mutex_;
  std::condition_variable released_;
  std::multimap<std::int64_t, Holder> held_;
  std::map<const SessionAccess*, Lock> awaited_;
};

}  // namespace bennu
