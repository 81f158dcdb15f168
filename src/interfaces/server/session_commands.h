// The statements that the server handles itself: SET, RESET and SHOW of a setting, and DISCARD.
#pragma once

#include <chrono>
#include <map>

#include "bennu/connection.h"
#include "interfaces/server/sql_tokens.h"

namespace bennu::server {

class SessionCommands {
 public:
  // ParameterStatus messages and warnings are appended to `out`.
  SessionCommands(Connection& connection, std::string& out);

  // Applies the settings of the startup message, which RESET later restores. Also reports the
  // settings that clients need to know.
  void start(const std::map<std::string, std::string>& settings);

  // Returns whether the statement is one that run() handles.
  [[nodiscard]] static bool handles(std::span<const Token> tokens);
  // Executes the statement, and returns its tag for CommandComplete.
  std::string run(std::span<const Token> tokens);
  // If the statement is a SHOW of a setting, returns a query that produces the current value.
  [[nodiscard]] std::optional<std::string> queryFor(std::span<const Token> tokens) const;

  // Returns a number that changes whenever a setting that affects translation changes.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] bool makesUpserts() const { return makesUpserts_; }
  [[nodiscard]] std::chrono::milliseconds timeout() const { return timeout_; }

 private:
  void runSet(TokenReader& next);
  std::string discard(TokenReader& next);
  void set(const std::string& name, const std::string& value);
  void apply(const std::string& name, const std::string& value);
  void resetAll();

  Connection& connection_;

  std::string& out_;
  // These maps are keyed by the setting's name in lower case, and hold only settings that have been
  // set.
  std::map<std::string, std::string> initial_;
  std::map<std::string, std::string> values_;
  std::uint64_t version_ = 0;
  bool makesUpserts_ = false;
  std::chrono::milliseconds timeout_{0};
};

}  // namespace bennu::server
