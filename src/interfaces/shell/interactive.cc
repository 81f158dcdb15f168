#include "interfaces/shell/interactive.h"

#include "interfaces/shell/interrupts.h"
#include "interfaces/shell/line_editor.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <bennu/bennu.h>
#include <fmt/format.h>

#include <utility>

namespace bennu::shell {
namespace {

// Returns whether `typed` can be run, or whether the shell must wait for more lines.
bool isReady(const std::string& typed, Dialect dialect) {
  try {
    return isCommandLine(typed) || isComplete(splitScript(typed, dialect));
  } catch (const SQLException&) {
    // Running the text will report the error.
    return true;
  }
}

// Joins the typed lines into one, unless a line break might be significant, as it is in a string
// literal or after a comment.
std::string historyEntryOf(const std::string& typed) {
  const std::string_view entry = absl::StripAsciiWhitespace(typed);
  bool isInQuotes = false;
  for (const char byte : entry) {
    isInQuotes ^= byte == '\'';
    if (isInQuotes && (byte == '\n' || byte == '\\')) return std::string(entry);
  }
  if (absl::StrContains(entry, "--") || absl::StrContains(entry, "//")) return std::string(entry);
  return absl::StrReplaceAll(entry, {{"\n", " "}});
}

}  // namespace

void runInteractively(Shell& shell) {
  std::string typed;
  LineEditor editor([&](std::string_view line) {
    return complete(shell.connection(), typed + std::string(line));
  });
  shell.say(
      fmt::format("Bennu {}. SQL ends with a semicolon, and !help lists the commands.", version()));
  while (!shell.hasQuit()) {
    shell.attempt("", {}, [&] { shell.output().flush(); });
    clearInterrupt();
    const std::optional<std::string> line = editor.read(typed.empty() ? "bennu> " : "  ...> ");
    if (!line) {
      fmt::println("");
      typed.clear();
      if (isInterrupted()) continue;
      return;
    }
    typed += *line;
    if (!absl::StrContains(*line, ';') && typed.size() > line->size() &&
        !absl::StrContains(*line, "*/"))
      continue;
    if (!isReady(typed, shell.connection().getDialect())) continue;
    if (const std::string entry = historyEntryOf(typed); !entry.empty()) editor.remember(entry);
    if (isCommandLine(typed)) shell.history() = editor.entries();
    shell.output().record(typed);
    shell.run({.text = std::exchange(typed, {})});
  }
}

}  // namespace bennu::shell
