#pragma once

#include <absl/container/flat_hash_set.h>

#include <memory>
#include <optional>

#include "engine/commands/command_cache.h"

namespace bennu::detail {

class StatementState;

// The state that a Connection shares with its statements and other handles. It survives close(), so
// that the handles can tell that the connection is closed, but it then holds no database resources.
class ConnectionState {
 public:
  ConnectionState(std::shared_ptr<Engine> engine, SessionSettings settings);

  [[nodiscard]] bool isClosed() const { return !session_; }
  // Throws ConnectionClosed if the connection is closed.
  [[nodiscard]] Session& session() {
    if (!session_) failClosed();
    return *session_;
  }
  // Requires that the connection is open.
  [[nodiscard]] CommandCache& commands() { return *commands_; }

  // Calls `work`, and gives an error from it the effects that the connection's dialect prescribes.
  template <typename Work>
  decltype(auto) call(const Work& work) {
    try {
      return work();
    } catch (const SQLException& error) {
      if (!session_ || !session_->isPostgres()) throw;
      failAsPostgres(error);
    }
  }

  void add(StatementState& statement) { statements_.insert(&statement); }
  void remove(StatementState& statement) noexcept { statements_.erase(&statement); }
  void close() noexcept;

  [[noreturn]] static void failClosed();

 private:
  [[noreturn]] void failAsPostgres(const SQLException& error);

  std::optional<Session> session_;
  std::optional<Cursors> cursors_;
  std::optional<CommandCache> commands_;
  absl::flat_hash_set<StatementState*> statements_;
};

}  // namespace bennu::detail
