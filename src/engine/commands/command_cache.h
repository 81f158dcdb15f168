#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <list>
#include <memory>
#include <string_view>

#include "engine/commands/command.h"

namespace bennu {

// A session's most recently used commands, keyed by their SQL text. Parsing a short statement takes
// longer than a point lookup, so repeated text is neither parsed nor planned again. Nor is a lookup
// or an insert that differs from an earlier one only in its literals.
class CommandCache {
 public:
  CommandCache(Session& session, Cursors& cursors) : session_(session), cursors_(cursors) {}

  // Removes the command for `sql` from the cache, or parses a new one. The caller has sole use of
  // the command until it calls giveBack().
  [[nodiscard]] std::unique_ptr<Command> take(std::string_view sql);
  void giveBack(std::unique_ptr<Command> command) noexcept;

 private:
  using Commands = std::list<std::unique_ptr<Command>>;

  // The second part says whether the text is that of a StatementShape.
  using Key = std::pair<std::string_view, bool>;

  [[nodiscard]] static Key keyOf(const Command& command) {
    return {command.parsedSql(), command.hasLiterals()};
  }
  [[nodiscard]] std::unique_ptr<Command> remove(Key key);
  [[nodiscard]] std::unique_ptr<Command> takeByShape(std::string_view sql);
  // Remembers the text, and returns whether it was met a short while ago.
  bool isRecent(std::string_view text);

  Session& session_;
  Cursors& cursors_;
  Commands commands_;  // The most recently used comes first.
  absl::flat_hash_map<Key, Commands::iterator> bySql_;
  std::array<std::size_t, 251> recentHashes_{};
};

}  // namespace bennu
