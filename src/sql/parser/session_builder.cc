// Builds the statements about the state of a session: cursors, prepared statements, settings and
// locks.
#include <absl/strings/ascii.h>
#include <algorithm>
#include <array>

#include "base/common/error.h"
#include "base/common/text.h"
#include "sql/parser/ast_builder.h"

namespace bennu::parsing {

ast::CursorStatement AstBuilder::build(Rule::CursorStatementContext* rule) {
  using enum ast::CursorStatement::Action;
  if (!rule->cursor) return {.action = CloseAll};
  ast::CursorStatement cursor{.action = rule->OPEN_() ? Open : Close, .name = build(rule->cursor)};
  if (rule->FETCH() || rule->MOVE()) {
    cursor.action = rule->FETCH() ? Fetch : Move;
    addMotion(rule, cursor);
  }
  if (!rule->query()) return cursor;
  cursor.action = Declare;
  cursor.query = tokens_.textOf(rule->query());
  cursor.isHeld = rule->WITH() != nullptr;
  for (auto* option : rule->NAME()) {
    const ast::Name word = nameOf(option->getSymbol());
    if (word.text == "BINARY")
      failAt(word.position, ErrorCode::NotSupported,
             "A BINARY cursor is not supported. Ask for the binary format when you FETCH.");
    if (word.text != "SCROLL" && word.text != "INSENSITIVE" && word.text != "ASENSITIVE")
      failAt(word.position, ErrorCode::Syntax, "Syntax error: expected CURSOR or SCROLL.");
    cursor.scrolls |= word.text == "SCROLL" && rule->NO().empty();
  }
  return cursor;
}

void AstBuilder::addMotion(Rule::CursorStatementContext* rule, ast::CursorStatement& cursor) {
  using enum ast::CursorStatement::Motion;
  const Position at = positionOf(rule->start);
  if (rule->ALL()) cursor.count = makeInteger(INT64_MAX, at);
  if (rule->count()) cursor.count = buildToken(rule->count()->start);
  if (rule->MINUS())
    cursor.count = makeNode(ast::Operator{"-"}, listOf(std::move(*cursor.count)), at);
  const std::string direction = rule->direction ? nameOf(rule->direction).text : "NEXT";
  if (direction == "PRIOR" || direction == "BACKWARD") {
    cursor.motion = Backward;
  } else if (direction == "FIRST" || direction == "LAST") {
    cursor.motion = Absolute;
    cursor.count = makeInteger(direction == "FIRST" ? 1 : -1, at);
  } else if (direction == "ABSOLUTE" || direction == "RELATIVE") {
    cursor.motion = direction == "ABSOLUTE" ? Absolute : Relative;
  } else if (direction != "NEXT" && direction != "FORWARD") {
    failAt(positionOf(rule->direction), ErrorCode::Syntax,
           "Syntax error: {} is not a direction, such as NEXT or BACKWARD.",
           text::excerpt(direction));
  }
}

ast::Statement::Node AstBuilder::build(Rule::PreparedContext* rule) {
  if (rule->DEALLOCATE()) return ast::Deallocate{buildIfPresent(rule->name())};
  if (rule->EXECUTE())
    return ast::Execute{build(rule->name()), buildOrEmpty(rule->expressionList())};
  return ast::Prepare{build(rule->name()), buildAll(rule->type()),
                      tokens_.textOf(rule->dataStatement())};
}

ast::Name AstBuilder::build(Rule::SettingNameContext* rule) {
  constexpr auto phrases = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"transactionisolationlevel", "transaction_isolation"},
       {"sessionauthorization", "session_authorization"},
       {"authorization", "session_authorization"},
       {"names", "client_encoding"},
       {"schema", "search_path"}});
  std::string name = absl::AsciiStrToLower(rule->getText());
  std::erase(name, '"');
  for (const auto& [phrase, meant] : phrases) {
    if (name == phrase) name = meant;
  }
  return {std::move(name), positionOf(rule->start)};
}

ast::Setting AstBuilder::build(Rule::SettingContext* rule) {
  ast::Setting setting{.name = build(rule->settingName()), .isLocal = rule->LOCAL() != nullptr};
  for (Rule::SettingValueContext* value : rule->settingValue()) {
    const std::size_t word = value->start == value->stop ? value->start->getType() : 0;
    if (word == Rule::DEFAULT || (word == Rule::LOCAL && setting.name.text == "timezone")) continue;
    setting.values.push_back(value->ON() ? makeText("on", positionOf(value->start))
                                         : build(value->value()));
  }
  return setting;
}

// Plans are always current, sequences cache nothing for one session, and nothing can be listened
// to.
ast::Discard AstBuilder::build(Rule::DiscardContext* rule) {
  using enum ast::Discard::Subject;
  if (rule->NAME() && nameOf(rule->stop).text != "PLANS")
    failAt(positionOf(rule->stop), ErrorCode::Syntax,
           "Syntax error: expected ALL, PLANS, SEQUENCES or TEMPORARY.");
  if (rule->ALL()) return {All};
  return {rule->TEMP() || rule->TEMPORARY() ? Temporary : Nothing};
}

ast::LockTables AstBuilder::build(Rule::LockTablesContext* rule) {
  constexpr auto weakModes =
      std::to_array<std::string_view>({"ACCESS SHARE ", "ROW SHARE ", "ROW EXCLUSIVE "});
  constexpr auto strongModes =
      std::to_array<std::string_view>({"", "SHARE UPDATE EXCLUSIVE ", "SHARE ",
                                       "SHARE ROW EXCLUSIVE ", "EXCLUSIVE ", "ACCESS EXCLUSIVE "});
  std::string mode;
  for (const ast::Name& word : buildAll(rule->name())) mode += word.text + ' ';
  const bool isStrong = std::ranges::count(strongModes, mode) > 0;
  if (!isStrong && std::ranges::count(weakModes, mode) == 0)
    failAt(positionOf(rule->name(0)->start), ErrorCode::Syntax,
           "Syntax error: {}is not a lock mode.", text::excerpt(mode));
  return {buildAll(rule->tableName()), isStrong, rule->NOWAIT() == nullptr};
}

}  // namespace bennu::parsing
