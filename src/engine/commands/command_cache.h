#pragma once

#include <absl/container/flat_hash_map.h>

#include <list>
#include <memory>
#include <string_view>

#include "engine/commands/command.h"

namespace bennu {

// A session's most recently used commands, keyed by their SQL text. Parsing a short statement takes
// longer than a point lookup, so repeated text is neither parsed nor planned again.
class CommandCache {
 public:
  CommandCache(Session& session, Cursors& cursors) : session_(session), cursors_(cursors) {}

  // Removes the command for `sql` from the cache, or parses a new one. The caller has sole use of
  // the command until it calls giveBack().
  [[nodiscard]] std::unique_ptr<Command> take(std::string_view sql);
  void giveBack(std::unique_ptr<Command> command) noexcept;

 private:
  using Commands = std::list<std::unique_ptr<Command>>;

  Session& session_;
  Cursors& cursors_;
  Commands commands_;  // The most recently used comes first.
  absl::flat_hash_map<std::string_view, Commands::iterator> bySql_;
};

}  // namespace bennu
