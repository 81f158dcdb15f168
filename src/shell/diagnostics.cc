#include "diagnostics.h"

#include "terminal_text.h"

#include <fmt/format.h>

#include <cstdio>
#include <string>

namespace bennu::shell {
namespace {

void writeLine(std::string_view message) {
  // Keeps the order of events where both streams go to one place.
  std::fflush(stdout);
  // Messages quote names and values, which may hold anything.
  const std::string line = printable(message) + '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace

void reportError(std::string_view scriptName, const ScriptStatement& statement,
                 const SQLException& error) {
  int line = statement.line;
  int column = statement.column;
  if (error.getLine() == 1) {
    column += error.getColumn() - 1;
  } else if (error.getLine() > 1) {
    line += error.getLine() - 1;
    column = error.getColumn();
  }
  writeLine(fmt::format("{}:{}:{}: ERROR {} ({}): {}", scriptName, line, column,
                        error.getErrorCode(), error.getSQLState(), error.getReason()));
}

void reportWarning(std::string_view scriptName, const ScriptStatement& statement,
                   std::string_view warning) {
  writeLine(
      fmt::format("{}:{}:{}: WARNING: {}", scriptName, statement.line, statement.column, warning));
}

void reportFailure(std::string_view source, std::string_view message) {
  writeLine(fmt::format("{}: {}", source, message));
}

}  // namespace bennu::shell
