#pragma once

#include "interfaces/shell/output.h"
#include "interfaces/shell/script_source.h"

#include <bennu/connection.h>
#include <bennu/script.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace bennu::shell {

// Runs statements and commands on one connection, prints their results and reports their errors.
// run() and attempt() return false if anything failed.
class Shell {
 public:
  explicit Shell(Settings settings) : settings_(std::move(settings)), output_(settings_) {}

  // Connects to `database`, which is a URL with or without its "bennu:" prefix. If this throws, the
  // previous connection stays open.
  void connect(const std::string& database);
  [[nodiscard]] const std::string& database() const { return database_; }
  [[nodiscard]] Connection& connection() { return *connection_; }
  [[nodiscard]] Settings& settings() { return settings_; }
  [[nodiscard]] Output& output() { return output_; }
  [[nodiscard]] std::vector<std::string>& history() { return history_; }

  // Runs a script of SQL statements and commands. A command is a line that starts with '!' at a
  // point where a statement could start.
  bool run(const Script& script);
  // Executes one statement with `binds` as text parameters, and prints its result. `summarize`
  // describes the update count. Errors are thrown to the caller, and are not reported.
  void execute(std::string_view sql, std::span<const std::string> binds,
               const std::function<std::string(std::int64_t count)>& summarize);
  // Prints the columns with these labels, or all the columns if `labels` is empty.
  void print(ResultSet rows, const std::vector<std::string>& labels = {});
  // Prints a message, unless the current format is one that is meant for programs.
  void say(std::string_view line);
  // Runs `work`, and reports any exception from it as an error at `position` in the script.
  bool attempt(std::string_view scriptName, const ScriptStatement& position,
               const std::function<void()>& work);

  // Rolls back any uncommitted work before the shell exits. Reports that, and returns false, if
  // there was any.
  bool finish();

  void quit() { hasQuit_ = true; }
  [[nodiscard]] bool hasQuit() const { return hasQuit_; }
  // Returns whether the shell should continue with the next statement or file.
  [[nodiscard]] bool shouldContinue(bool hasSucceeded) const;

 private:
  bool runStatements(const Script& script, std::span<const ScriptStatement> statements,
                     int firstLine);

  Settings settings_;
  Output output_;
  std::string database_;
  std::optional<Connection> connection_;
  std::vector<std::string> history_;
  std::string_view scriptName_;
  ScriptStatement position_;
  int depth_ = 0;
  bool hasQuit_ = false;
};

// Returns whether `line` could be a command such as !tables.
[[nodiscard]] bool isCommandLine(std::string_view line);
// Returns whether every statement ends with a ';'.
[[nodiscard]] bool isComplete(std::span<const ScriptStatement> statements);

}  // namespace bennu::shell
