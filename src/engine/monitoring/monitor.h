// Collects the activity of all of a database's sessions, for SYSTEM.QUERIES and SYSTEM.LOG.
#pragma once

#include <deque>
#include <map>

#include "base/types/named_rows.h"
#include "engine/monitoring/activity.h"

namespace bennu {

// Tracks the open sessions and keeps the log of slow statements. It is thread-safe.
class Monitor {
 public:
  Monitor(bool isEnabled, std::chrono::milliseconds slowTime)
      : isEnabled_(isEnabled), slowTime_(slowTime) {}

  [[nodiscard]] bool isEnabled() const { return isEnabled_; }
  [[nodiscard]] std::chrono::milliseconds slowTime() const { return slowTime_; }

  // Replaces the callback, after waiting for any call to the previous callback to return.
  void setCallback(LogCallback callback);
  // Reports a background failure to the callback, unless it repeats the previous failure. `work`
  // names what failed, such as "Sealing T".
  void logFailure(std::string_view work, const std::exception& error) noexcept;

  // Adds the counters of every session, open or closed, to `sum`. Returns the number of open
  // sessions.
  std::size_t addUp(Counters& sum) const;
  // The connection that reads SYSTEM.QUERIES or SYSTEM.LOG. A tenant sees only that tenant's
  // statements, and an unprivileged connection sees only its own.
  struct Reader {
    const Activity& activity;
    bool isPrivileged = true;
  };
  void addRunningRows(NamedRows& rows, const Reader& reader) const;
  void addLogRows(NamedRows& rows, const Reader& reader) const;

 private:
  friend class Activity;
  friend class StatementTrace;

  struct Logged {
    std::int64_t number = 0;
    std::int64_t connection = 0;
    std::string tenant;
    LogEntry entry;
  };

  [[nodiscard]] static bool maySee(const Reader& reader, std::int64_t connection,
                                   const std::string& tenant);
  [[nodiscard]] std::int64_t nextId() { return ++lastId_; }
  void add(Activity& activity);
  void remove(const Activity& activity) noexcept;
  void logSlow(const Activity& activity, const StatementTrace& trace, int errorCode) noexcept;
  void invokeCallback(const LogEntry& entry);

  bool isEnabled_;
  std::chrono::milliseconds slowTime_;
  std::atomic<std::int64_t> lastId_ = 0;

  mutable std::mutex mutex_;
  std::map<std::int64_t, Activity*> open_;
  Counters closed_;
  std::deque<Logged> log_;

  std::recursive_mutex callbackMutex_;
  LogCallback callback_;
  bool isInCallback_ = false;
  std::string lastFailure_;
};

}  // namespace bennu
