#include "engine/commands/command_cache.h"

#include "sql/parser/statement_shape.h"

namespace bennu {
namespace {

constexpr std::size_t maxCommands = 64;
// A longer statement is rarely repeated, and its plan is large.
constexpr std::size_t longestSql = 8192;

}  // namespace

std::unique_ptr<Command> CommandCache::take(std::string_view sql) {
  std::unique_ptr<Command> command = sql.size() <= longestSql ? remove({sql, false}) : nullptr;
  if (!command) command = takeByShape(sql);
  return command ? std::move(command)
                 : std::make_unique<Command>(session_, cursors_, sql, session_.syntax());
}

std::unique_ptr<Command> CommandCache::remove(Key key) {
  const auto found = bySql_.find(key);
  if (found == bySql_.end()) return nullptr;
  std::unique_ptr<Command> command = std::move(*found->second);
  commands_.erase(found->second);
  bySql_.erase(found);
  return command;
}

bool CommandCache::isRecent(std::string_view text) {
  const std::size_t hash = std::hash<std::string_view>()(text);
  return std::exchange(recentHashes_[hash % recentHashes_.size()], hash) == hash;
}

// Text that is repeated exactly gets a command of its own, which is found without a look at its
// tokens. A shape gets one when it is met again.
std::unique_ptr<Command> CommandCache::takeByShape(std::string_view sql) {
  std::optional<StatementShape> shape =
      sql.size() > longestSql || isRecent(sql) ? std::nullopt : shapeOf(sql, session_.syntax());
  if (!shape) return nullptr;
  std::unique_ptr<Command> command = remove({shape->sql, true});
  if (!command && !isRecent(shape->sql)) return nullptr;
  try {
    if (!command)
      command = std::make_unique<Command>(session_, cursors_, shape->sql, session_.syntax());
  } catch (const SQLException&) {
    return nullptr;
  }
  command->standFor(sql, std::move(shape->literals));
  if (command->suitsAnyLiterals()) return command;
  giveBack(std::move(command));
  return nullptr;
}

void CommandCache::giveBack(std::unique_ptr<Command> command) noexcept {
  if (!command || command->sql().size() > longestSql || bySql_.contains(keyOf(*command))) return;
  try {
    commands_.push_front(std::move(command));
    bySql_.emplace(keyOf(*commands_.front()), commands_.begin());
  } catch (const std::bad_alloc&) {
    bySql_.clear();
    commands_.clear();
  }
  if (commands_.size() <= maxCommands) return;
  bySql_.erase(keyOf(*commands_.back()));
  commands_.pop_back();
}

}  // namespace bennu
