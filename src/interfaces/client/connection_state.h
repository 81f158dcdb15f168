#pragma once

#include <absl/container/flat_hash_set.h>

#include <memory>
#include <optional>

#include "engine/commands/command_cache.h"

namespace bennu::detail {

class StatementState;

// In a forked child, destroying a handle's state could wait for a thread or a lock of the parent,
// or delete its files.
inline void keepForEver(std::shared_ptr<const void> state) {
  new std::shared_ptr(std::move(state));  // NOLINT(*-cplusplus.NewDeleteLeaks)
}

// The state that a Connection shares with its statements and other handles. It survives close(), so
// that the handles can tell that the connection is closed, but it then holds no database resources.
class ConnectionState : public std::enable_shared_from_this<ConnectionState> {
 public:
  ConnectionState(std::shared_ptr<Engine> engine, SessionSettings settings);

  [[nodiscard]] bool isClosed() const { return !session_; }
  // Throws ConnectionClosed if the connection is closed.
  [[nodiscard]] Session& session() {
    if (!session_) failClosed();
    if (process_.isInherited()) session_->engine().requireOwnProcess();
    return *session_;
  }
  [[nodiscard]] bool isInherited() const { return process_.isInherited(); }
  // Requires that the connection is open.
  [[nodiscard]] CommandCache& commands() { return *commands_; }

  // Returns the session once the rows of appenders are stored.
  [[nodiscard]] Session& flushedSession() {
    Session& open = session();
    flushAppends();
    return open;
  }
  // Returns the session once the rows of appenders are dropped, as a rollback needs.
  [[nodiscard]] Session& sessionWithoutAppends() {
    Session& open = session();
    if (!open.block().commitsEachStatement()) pendingAppends_.clear();
    return open;
  }
  [[nodiscard]] bool hasPendingAppends() const { return !pendingAppends_.empty(); }

  // Calls `work`, and gives an error from it the effects that the connection's dialect prescribes.
  template <typename Work>
  decltype(auto) call(const Work& work) {
    try {
      return work();
    } catch (const SQLException& error) {
      if (!session_ || isInherited() || !session_->isPostgres()) throw;
      failAsPostgres(error);
    }
  }

  // An appender that holds rows leaves a function here that stores them. It is called before the
  // connection does anything else.
  void deferAppend(std::function<void()> flush) { pendingAppends_.push_back(std::move(flush)); }
  void flushAppends() {
    if (!pendingAppends_.empty()) runPendingAppends();
  }
  // An error is kept, and thrown by the next flushAppends().
  void flushQuietly() noexcept;

  void add(StatementState& statement) { statements_.insert(&statement); }
  void remove(StatementState& statement) noexcept { statements_.erase(&statement); }
  void close() noexcept;

  [[noreturn]] static void failClosed();

 private:
  [[noreturn]] void failAsPostgres(const SQLException& error);

  void runPendingAppends();

  ProcessMark process_;
  std::optional<Session> session_;
  std::optional<Cursors> cursors_;
  std::optional<CommandCache> commands_;
  absl::flat_hash_set<StatementState*> statements_;
  std::vector<std::function<void()>> pendingAppends_;
};

}  // namespace bennu::detail
