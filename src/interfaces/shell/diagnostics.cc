#include "interfaces/shell/diagnostics.h"

#include "interfaces/shell/terminal_text.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <string>
#include <vector>

namespace bennu::shell {
namespace {

std::string positionOf(std::string_view scriptName, int line, int column) {
  return scriptName.empty() ? "" : fmt::format("{}:{}:{}: ", scriptName, line, column);
}

std::string shown(std::string_view text) {
  return printable(absl::StrReplaceAll(text, {{"\t", " "}, {"\r", ""}}));
}

// Prints the line of `sql` that has the error, with a caret under `column`. A long line is
// truncated on both sides of the caret.
void pointAt(Output& out, std::string_view sql, int lineNumber, int column) {
  constexpr std::size_t maxBefore = 50;
  constexpr std::size_t maxAfter = 24;
  const std::vector<std::string_view> lines = absl::StrSplit(sql, '\n');
  if (lineNumber > std::ssize(lines)) return;
  const std::string_view line = lines[lineNumber - 1];
  std::size_t offset = 0;
  for (int characters = 0; offset < line.size(); ++offset) {
    if (startsCharacter(line[offset]) && ++characters == column) break;
  }
  std::string before = shown(line.substr(0, offset));
  if (const std::size_t width = displayWidth(before); width > maxBefore)
    before.replace(0, prefixOfWidth(before, width - maxBefore).size(), "…");
  const std::string after = shown(line.substr(offset));
  const std::string_view kept =
      prefixOfWidth(after, maxAfter + maxBefore + 2 - displayWidth(before));
  out.report(fmt::format("  {}{}{}", before, kept, kept.size() < after.size() ? "…" : ""));
  out.report(std::string(displayWidth(before) + 2, ' ') + '^', Output::Style::Error);
}

}  // namespace

void reportError(Output& out, std::string_view scriptName, const ScriptStatement& statement,
                 const SQLException& error) {
  int line = statement.line;
  int column = statement.column;
  if (error.getLine() == 1) {
    column += error.getColumn() - 1;
  } else if (error.getLine() > 1) {
    line += error.getLine() - 1;
    column = error.getColumn();
  }
  out.report(fmt::format("{}ERROR {} ({}): {}", positionOf(scriptName, line, column),
                         error.getErrorCode(), error.getSQLState(), error.getReason()),
             Output::Style::Error);
  if (error.getLine() > 0 && !statement.sql.empty())
    pointAt(out, statement.sql, error.getLine(), error.getColumn());
}

void reportWarning(Output& out, std::string_view scriptName, const ScriptStatement& statement,
                   std::string_view warning) {
  out.report(fmt::format("{}WARNING: {}", positionOf(scriptName, statement.line, statement.column),
                         warning));
}

}  // namespace bennu::shell
