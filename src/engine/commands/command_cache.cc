#include "engine/commands/command_cache.h"

namespace bennu {
namespace {

constexpr std::size_t maxCommands = 64;
// A longer statement is rarely repeated, and its plan is large.
constexpr std::size_t longestSql = 8192;

}  // namespace

std::unique_ptr<Command> CommandCache::take(std::string_view sql) {
  const auto found = sql.size() <= longestSql ? bySql_.find(sql) : bySql_.end();
  if (found == bySql_.end()) return std::make_unique<Command>(session_, cursors_, sql);
  std::unique_ptr<Command> command = std::move(*found->second);
  commands_.erase(found->second);
  bySql_.erase(found);
  return command;
}

void CommandCache::giveBack(std::unique_ptr<Command> command) noexcept {
  if (!command || command->sql().size() > longestSql || bySql_.contains(command->sql())) return;
  try {
    commands_.push_front(std::move(command));
    bySql_.emplace(commands_.front()->sql(), commands_.begin());
  } catch (const std::bad_alloc&) {
    bySql_.clear();
    commands_.clear();
  }
  if (commands_.size() <= maxCommands) return;
  bySql_.erase(commands_.back()->sql());
  commands_.pop_back();
}

}  // namespace bennu
