// Prepared statements and portals, which the Parse and Bind messages create.
#pragma once

#include <bennu/protocol.h>
#include <functional>
#include <memory>
#include <optional>

#include "interfaces/server/message.h"

namespace bennu::server {

// The session state that statements need in order to be prepared and executed.
struct StatementContext {
  Connection& connection;
  // This is polled while a statement runs, and returns true to cancel the statement.
  std::function<bool()> shouldCancel;
};

// A prepared statement: one statement of a script, or no statement if the script is empty.
class Prepared {
 public:
  // `sql` must point into `script`. The type of a parameter that `types` leaves unspecified is
  // inferred from its use in the SQL.
  Prepared(const StatementContext& context, std::shared_ptr<const std::string> script,
           std::string_view sql, std::vector<Oid> types);

  // Returns an engine statement for one execution, or null if there is no statement.
  [[nodiscard]] std::shared_ptr<PreparedStatement> take();
  void bind(PreparedStatement& statement, const Bind& bind);

  // Returns the types of the parameters and the columns. They are found once, because the client
  // may rely on them for any number of executions.
  const protocol::Description& describe();
  [[nodiscard]] bool isDescribed() const { return description_.has_value(); }
  void forgetDescription() { description_.reset(); }
  // Throws a ClientError if the statement has been described with other columns.
  void requireAsDescribed(const std::vector<protocol::Column>& columns) const;

  // Converts an engine error to a ClientError whose position refers to the client's script.
  [[nodiscard]] ClientError toClientError(const SQLException& error) const;

 private:
  [[nodiscard]] std::shared_ptr<PreparedStatement> prepare() const;

  const StatementContext& context_;
  std::shared_ptr<const std::string> script_;
  std::string_view sql_;
  std::vector<Oid> declaredTypes_;
  std::shared_ptr<PreparedStatement> statement_;
  std::optional<protocol::Description> description_;
};

// A prepared statement with its parameter values and, once it has been executed, its rows.
struct Portal {
  std::shared_ptr<Prepared> prepared;
  std::shared_ptr<PreparedStatement> statement;
  Formats formats;
  bool hasRun = false;
  std::optional<ResultSet> rows;
};

}  // namespace bennu::server
