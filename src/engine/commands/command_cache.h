#pragma once

#include <absl/container/flat_hash_map.h>

#include <list>
#include <memory>
#include <string_view>

#include "engine/commands/command.h"

namespace bennu {

// The commands that a session used last, by their SQL. Parsing a short statement takes longer than
// a lookup, so text that comes again is neither parsed nor planned again.
class CommandCache {
 public:
  CommandCache(Session& session, Cursors& cursors) : session_(session), cursors_(cursors) {}

  // The caller has the command to itself until it gives it back.
  [[nodiscard]] std::unique_ptr<Command> take(std::string_view sql);
  void giveBack(std::unique_ptr<Command> command) noexcept;

 private:
  using Commands = std::list<std::unique_ptr<Command>>;

  Session& session_;
  Cursors& cursors_;
  Commands commands_;  // The latest first.
  absl::flat_hash_map<std::string_view, Commands::iterator> bySql_;
};

}  // namespace bennu
