// What Parse and Bind make.
#pragma once

#include <bennu/connection.h>

#include <memory>

#include "interfaces/server/session_commands.h"
#include "interfaces/server/translation.h"
#include "interfaces/server/types.h"

namespace bennu::server {

// What statements are made and run with.
struct StatementContext {
  Connection& connection;
  const SessionCommands& commands;
  Identity identity;
  // Is called while one runs. True cancels it.
  std::function<bool()> isUnwanted;
};

// One statement of a script, or none if that is empty.
class Prepared {
 public:
  // `tokens` are a part of `script`. An unspecified type is taken from the bind's place in the SQL.
  Prepared(const StatementContext& context, std::shared_ptr<const std::string> script,
           std::vector<Token> tokens, std::vector<Oid> types);

  [[nodiscard]] std::span<const Token> tokens() const { return tokens_; }
  // Absent unless the engine runs it.
  [[nodiscard]] const std::optional<Translation>& translation() const { return translation_; }
  [[nodiscard]] const std::vector<Oid>& parameterTypes() const { return types_; }

  // For one run. Null unless the engine runs it.
  [[nodiscard]] std::shared_ptr<PreparedStatement> take();
  // The columns of one that take() gave, which become those described.
  std::vector<WireColumn> describe(const PreparedStatement& statement);
  // Throws if those of a run are not the columns that were described.
  void requireAsDescribed(const ResultSetMetaData& columns) const;
  // The error with its place in the script.
  [[nodiscard]] ClientError placed(const SQLException& error) const;

  // The columns as the client was last told them. It may rely on that for any number of runs.
  std::optional<std::vector<WireColumn>> described;

 private:
  [[nodiscard]] std::shared_ptr<PreparedStatement> prepare(const std::string& sql) const;
  void requireKey(const std::vector<std::string>& table) const;
  void translate();
  void settleTypes();

  const StatementContext& context_;
  std::shared_ptr<const std::string> script_;
  std::vector<Token> tokens_;
  std::vector<Oid> types_;
  std::uint64_t settingsVersion_ = 0;  // That which it was translated under.
  std::optional<Translation> translation_;
  std::shared_ptr<PreparedStatement> statement_;
};

// A statement with its binds, and then with its rows.
struct Portal {
  std::shared_ptr<Prepared> prepared;
  std::shared_ptr<PreparedStatement> statement;
  Formats formats;
  bool hasRun = false;
  std::optional<ResultSet> rows;
  std::vector<WireColumn> columns;
};

}  // namespace bennu::server
