// The statements that the server runs itself: SET, RESET, and those that begin and end
// transactions. And SHOW of a setting.
#pragma once

#include <chrono>
#include <map>

#include "interfaces/server/sql_tokens.h"
#include "interfaces/server/transaction_block.h"

namespace bennu::server {

class SessionCommands {
 public:
  // Reports of settings and warnings go to `out`.
  SessionCommands(Connection& connection, TransactionBlock& block, std::string& out);

  // The settings of the startup message, which RESET goes back to. It reports those that clients
  // must know.
  void start(const std::map<std::string, std::string>& settings);

  [[nodiscard]] static bool isOne(std::span<const Token> tokens);
  // Returns the tag for CommandComplete.
  std::string run(std::span<const Token> tokens);
  // If the statement is the SHOW of a setting, a query that gives its present value.
  [[nodiscard]] std::optional<std::string> queryFor(std::span<const Token> tokens) const;

  // It changes with the settings that a translation depends on.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] bool makesUpserts() const { return makesUpserts_; }
  [[nodiscard]] std::chrono::milliseconds timeout() const { return timeout_; }

 private:
  void runSet(TokenReader& next);
  void set(const std::string& name, const std::string& value);
  void apply(const std::string& name, const std::string& value);
  void resetAll();

  Connection& connection_;
  TransactionBlock& block_;
  std::string& out_;
  // By their names in lower case. They hold only what has been set.
  std::map<std::string, std::string> initial_;
  std::map<std::string, std::string> values_;
  std::uint64_t version_ = 0;
  bool makesUpserts_ = false;
  std::chrono::milliseconds timeout_{0};
};

}  // namespace bennu::server
