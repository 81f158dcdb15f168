#pragma once

#include <absl/container/flat_hash_set.h>

#include <memory>
#include <optional>

#include "engine/commands/command_cache.h"

namespace bennu::detail {

class StatementState;

// What a Connection and its handles share. It outlives the connection's closing, so that they can
// tell that it is closed, but from then on it holds nothing of the database.
class ConnectionState {
 public:
  ConnectionState(std::shared_ptr<Engine> engine, SessionSettings settings);

  [[nodiscard]] bool isClosed() const { return !session_; }
  // Throws 1111 once it is closed.
  [[nodiscard]] Session& session() {
    if (!session_) failClosed();
    return *session_;
  }
  // Requires that it is open.
  [[nodiscard]] CommandCache& commands() { return *commands_; }

  void add(StatementState& statement) { statements_.insert(&statement); }
  void remove(StatementState& statement) noexcept { statements_.erase(&statement); }
  void close() noexcept;

  [[noreturn]] static void failClosed();

 private:
  std::optional<Session> session_;
  std::optional<Cursors> cursors_;
  std::optional<CommandCache> commands_;
  absl::flat_hash_set<StatementState*> statements_;
};

}  // namespace bennu::detail
