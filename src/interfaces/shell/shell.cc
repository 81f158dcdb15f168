#include "interfaces/shell/shell.h"

#include "interfaces/shell/commands.h"
#include "interfaces/shell/diagnostics.h"
#include "interfaces/shell/interrupts.h"
#include "interfaces/shell/printer.h"
#include "interfaces/shell/summary.h"
#include "interfaces/shell/terminal_text.h"
#include "interfaces/shell/variables.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <bennu/database.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <system_error>

namespace bennu::shell {
namespace {

// Reads the standard input for COPY ... FROM STDIN. It polls with a timeout so that it notices an
// interrupt even if the pipe stays silent.
std::size_t readInput(std::span<char> buffer) {
  if (std::feof(stdin) != 0)
    throw std::runtime_error(
        "The standard input holds the script. To load from it, give the SQL with -c or in a file.");
  constexpr int waitMillis = 100;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  while (::poll(&input, 1, waitMillis) <= 0) {
    if (isInterrupted()) throw std::runtime_error("The load was interrupted.");
  }
  const ssize_t size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
  if (size < 0)
    throw std::system_error(errno, std::generic_category(), "Cannot read the standard input");
  return size;
}

// Escapes text as printable() does, but keeps line breaks and tabs, which separate the rows and
// fields that COPY writes.
std::string printableLines(std::string_view text) {
  std::string shown;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find_first_of("\t\n"), text.size());
    shown.append(printable(text.substr(0, end))).append(text.substr(end, 1));
  }
  return shown;
}

}  // namespace

bool isCommandLine(std::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  return line.starts_with('!') && !line.starts_with("!=");
}

bool isComplete(std::span<const ScriptStatement> statements) {
  return statements.empty() || statements.back().isEnded;
}

void Shell::connect(const std::string& database) {
  if (connection_ && connection_->hasUncommittedWork())
    throw std::runtime_error("There is uncommitted work. Commit it or roll it back first.");

  // The shell's default comes first, so that the URL's own properties override it.
  std::string url = database.starts_with("bennu:") ? database : "bennu:" + database;
  url.insert(std::min(url.find(';'), url.size()), ";AutoCommit=true");
  Connection connection = DriverManager::getConnection(url);
  for (const std::string& warning : connection.getWarnings())
    reportWarning(output_, "", {}, warning);
  connection_ = std::move(connection);
  database_ = database;
}

bool Shell::finish() {
  if (!connection_->hasUncommittedWork()) return true;
  connection_->rollback();
  output_.report("The transaction was not committed, and has been rolled back.",
                 Output::Style::Error);
  return false;
}

bool Shell::shouldContinue(bool hasSucceeded) const {
  return !hasQuit_ && !isInterrupted() && (hasSucceeded || settings_.continuesAfterErrors);
}

bool Shell::run(const Script& script) {
  constexpr int maxDepth = 32;
  if (depth_ == maxDepth)
    throw std::runtime_error(fmt::format("Scripts run one another more than {} deep.", maxDepth));
  ++depth_;
  const absl::Cleanup leave = [&] { --depth_; };

  bool hasSucceeded = true;
  std::string_view rest = script.text;  // The text after the last command.
  int firstLine = 1;
  try {
    for (const std::string_view line : absl::StrSplit(std::string_view(script.text), '\n')) {
      if (!isCommandLine(line)) continue;
      const std::string_view before(rest.data(), line.data());
      const std::vector<ScriptStatement> statements =
          splitScript(before, connection_->getDialect());
      if (!isComplete(statements)) continue;
      hasSucceeded &= runStatements(script, statements, firstLine);
      if (!shouldContinue(hasSucceeded)) return hasSucceeded;
      firstLine += static_cast<int>(std::ranges::count(before, '\n'));
      hasSucceeded &= attempt(script.name, {.line = firstLine}, [&] { runCommand(*this, line); });
      if (!shouldContinue(hasSucceeded)) return hasSucceeded;
      rest.remove_prefix(before.size() + line.size());
    }
    return runStatements(script, splitScript(rest, connection_->getDialect()), firstLine) &&
           hasSucceeded;
  } catch (const SQLException& error) {
    output_.report(
        fmt::format("{}{}{}", script.name, script.name.empty() ? "" : ": ", error.what()),
        Output::Style::Error);
    return false;
  }
}

bool Shell::runStatements(const Script& script, std::span<const ScriptStatement> statements,
                          int firstLine) {
  bool hasSucceeded = true;
  for (ScriptStatement statement : statements) {
    statement.line += firstLine - 1;
    std::string sql;
    if (attempt(script.name, statement,
                [&] { sql = withVariables(statement.sql, settings_.variables); })) {
      statement.sql = sql;
      hasSucceeded &= attempt(script.name, statement, [&] {
        execute(sql, {}, [&](std::int64_t count) { return summarize(sql, count); });
      });
    } else {
      hasSucceeded = false;
    }
    if (!shouldContinue(hasSucceeded)) break;
  }
  return hasSucceeded;
}

bool Shell::attempt(std::string_view scriptName, const ScriptStatement& position,
                    const std::function<void()>& work) {
  scriptName_ = scriptName;
  position_ = position;
  try {
    work();
    return true;
  } catch (const SQLException& error) {
    reportError(output_, scriptName, position, error);
  } catch (const ReportedFailure&) {  // NOLINT(bugprone-empty-catch)
  } catch (const std::exception& error) {
    output_.report(scriptName.empty()
                       ? error.what()
                       : fmt::format("{}:{}: {}", scriptName, position.line, error.what()),
                   Output::Style::Error);
  }
  return false;
}

void Shell::execute(std::string_view sql, std::span<const std::string> binds,
                    const std::function<std::string(std::int64_t)>& summarize) {
  const auto started = std::chrono::steady_clock::now();
  PreparedStatement statement = connection_->prepareStatement(sql);
  for (std::size_t i = 0; i < binds.size(); ++i)
    statement.setString(static_cast<int>(i) + 1, binds[i]);
  bool hasCopiedOut = false;
  statement.setProgressCallback([&](const Progress& progress) { output_.showProgress(progress); });
  statement.setCopyInput(readInput);
  statement.setCopyOutput([&](std::string_view bytes) {
    hasCopiedOut = true;
    output_.write(output_.isTerminal() ? printableLines(bytes) : bytes);
  });
  const Interruptible interruptible(statement);
  output_.startStatement();
  const absl::Cleanup endBar = [&] { output_.endProgress(); };

  const bool hasRows = statement.execute();
  for (const std::string& warning : statement.getWarnings())
    reportWarning(output_, scriptName_, position_, warning);
  std::string summary;
  if (hasRows) {
    ResultSet rows = statement.getResultSet();
    summary = countOfRows(printRows({rows, {}}, settings_, output_)) + " selected";
  } else {
    summary = summarize(statement.getUpdateCount());
  }
  const std::string time = fmt::format(
      "{:.3f} seconds",
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
  if (hasCopiedOut || !settings_.isHumanReadable()) {
    if (settings_.showsTimes)
      output_.report(fmt::format("{} ({})", summary, time), Output::Style::Faint);
    return;
  }
  say(settings_.showsTimes ? fmt::format("{} ({})", summary, time) : summary);
  if (hasRows) output_.write("\n");
}

void Shell::print(ResultSet rows, const std::vector<std::string>& labels) {
  printRows({rows, labels}, settings_, output_);
  say("");
}

void Shell::say(std::string_view line) {
  if (settings_.isHumanReadable()) output_.write(printable(line) + '\n');
}

}  // namespace bennu::shell
