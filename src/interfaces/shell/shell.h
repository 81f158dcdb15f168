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
// What returns a bool returns false if anything failed.
class Shell {
 public:
  explicit Shell(Settings settings) : settings_(std::move(settings)), output_(settings_) {}

  // `database` is a URL, with or without its "bennu:". The last connection stays if this throws.
  void connect(const std::string& database);
  [[nodiscard]] const std::string& database() const { return database_; }
  [[nodiscard]] Connection& connection() { return *connection_; }
  [[nodiscard]] Settings& settings() { return settings_; }
  [[nodiscard]] Output& output() { return output_; }
  [[nodiscard]] std::vector<std::string>& history() { return history_; }

  // SQL, and lines that start with '!' where a statement could start.
  bool run(const Script& script);
  // One statement with text for its binds, which no script holds. It throws what that does.
  void execute(std::string_view sql, std::span<const std::string> binds,
               const std::function<std::string(std::int64_t count)>& summarize);
  // No labels stand for all the columns.
  void print(ResultSet rows, const std::vector<std::string>& labels = {});
  // A line for people. Formats that are for programs drop it.
  void say(std::string_view line);
  // Reports what `work` throws.
  bool attempt(std::string_view scriptName, const ScriptStatement& position,
               const std::function<void()>& work);

  void quit() { hasQuit_ = true; }
  [[nodiscard]] bool hasQuit() const { return hasQuit_; }
  // Whether to go on to the next statement or file.
  [[nodiscard]] bool goesOn(bool hasSucceeded) const;

 private:
  bool runStatements(const Script& script, std::span<const ScriptStatement> statements,
                     int firstLine);

  Settings settings_;
  Output output_;
  std::string database_;
  std::optional<Connection> connection_;
  std::vector<std::string> history_;
  std::string_view scriptName_;
  ScriptStatement place_;
  int depth_ = 0;
  bool hasQuit_ = false;
};

// Whether a line could be a command such as !tables.
[[nodiscard]] bool isCommandLine(std::string_view line);
// Whether the text has no statement that lacks its ';'.
[[nodiscard]] bool isComplete(std::span<const ScriptStatement> statements);

}  // namespace bennu::shell
