// Prepared statements and portals, which the Parse and Bind messages create.
#pragma once

#include <bennu/connection.h>

#include <memory>

#include "interfaces/server/session_commands.h"
#include "interfaces/server/translation.h"
#include "interfaces/server/types.h"

namespace bennu::server {

// The session state that statements need in order to be prepared and executed.
struct StatementContext {
  Connection& connection;
  const SessionCommands& commands;
  Identity identity;
  // This is polled while a statement runs, and returns true to cancel the statement.
  std::function<bool()> shouldCancel;
};

// A prepared statement: one statement of a script, or no statement if the script is empty.
class Prepared {
 public:
  // `tokens` must point into `script`. The type of a parameter that `types` leaves unspecified is
  // inferred from its use in the SQL.
  Prepared(const StatementContext& context, std::shared_ptr<const std::string> script,
           std::vector<Token> tokens, std::vector<Oid> types);

  [[nodiscard]] std::span<const Token> tokens() const { return tokens_; }
  // The translation is absent for an empty statement, and for one that SessionCommands runs.
  [[nodiscard]] const std::optional<Translation>& translation() const { return translation_; }
  [[nodiscard]] const std::vector<Oid>& parameterTypes() const { return types_; }

  // Returns an engine statement for one execution, or null if there is no translation.
  [[nodiscard]] std::shared_ptr<PreparedStatement> take();
  // Returns the columns of a statement that take() returned, and records them in `described`.
  std::vector<WireColumn> describe(const PreparedStatement& statement);
  // Throws a ClientError if an execution's columns differ from those in `described`.
  void requireAsDescribed(const ResultSetMetaData& columns) const;
  // Converts an engine error to a ClientError whose position refers to the client's script.
  [[nodiscard]] ClientError toClientError(const SQLException& error) const;

  // The columns that were last described to the client, which may rely on them for any number of
  // executions.
  std::optional<std::vector<WireColumn>> described;

 private:
  [[nodiscard]] std::shared_ptr<PreparedStatement> prepare(const std::string& sql) const;
  void requireKey(const std::vector<std::string>& table) const;
  void translate();
  void inferParameterTypes();

  const StatementContext& context_;
  std::shared_ptr<const std::string> script_;
  std::vector<Token> tokens_;
  std::vector<Oid> types_;
  std::uint64_t settingsVersion_ = 0;  // SessionCommands::version() at the time of the translation.
  std::optional<Translation> translation_;
  std::shared_ptr<PreparedStatement> statement_;
};

// A prepared statement with its parameter values and, once it has been executed, its rows.
struct Portal {
  std::shared_ptr<Prepared> prepared;
  std::shared_ptr<PreparedStatement> statement;
  Formats formats;
  bool hasRun = false;
  std::optional<ResultSet> rows;
  std::vector<WireColumn> columns;
};

}  // namespace bennu::server
