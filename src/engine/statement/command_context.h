#pragma once

#include <span>

#include "engine/database/session.h"
#include "engine/statement/result.h"
#include "sql/binder/bind_context.h"
#include "storage/index/index_build.h"
#include "storage/table/schema_change.h"

namespace bennu {

// The context of a statement that is neither a query nor a write: DDL, COPY or an administrative
// statement.
struct CommandContext {
  Session& session;
  std::span<const TypedValue> binds;
  const Cancellation& cancellation;
  Outcome& outcome;

  // Whether the statement is DDL that is committed at once. It may then work while others write.
  bool isImmediate = false;

  [[nodiscard]] Transaction& transaction() const { return session.transaction(); }
  // Throws ReadOnlyConnection on a read-only connection.
  [[nodiscard]] SchemaChange beginChange() const;
  // Makes `change` part of the transaction. Throws ChangeNotAllowed if it breaks a foreign key.
  void apply(SchemaChange& change) const;
  // Schedules work that affects only speed or resources for after the commit. Its errors are
  // ignored.
  void afterCommit(std::function<void(Session& session)> action) const;
  [[nodiscard]] BuildResources buildResources() const { return transaction().resources(); }

  [[nodiscard]] BindContext bindContext(const Catalog& catalog) const;
  // Qualifies the name of a permanent view, index or sequence with this connection's tenant and
  // default schema.
  [[nodiscard]] OwnedName ownedName(const ast::TableName& name) const;
  [[nodiscard]] std::string schema() const;

  // Throws unless the user may create something of this name. Returns the details that it starts
  // with.
  [[nodiscard]] ObjectDetails detailsOfNew(const Catalog& catalog, const QualifiedName& name,
                                           Position at) const;

  // Throws NotPrivileged if the connection has DefaultPrivileges=false. The message names `what`.
  void requireDefaultPrivileges(Position at, std::string_view what) const;

  // Throws `code` on a tenant's connection, with a message that a tenant cannot do `action`.
  void requireNoTenant(Position at, std::string_view action,
                       ErrorCode code = ErrorCode::ChangeNotAllowed) const;
  // Throws NotPrivileged if the connection has Privileged=false. The message names `what`.
  void requirePrivilege(Position at, std::string_view what) const;
  // Returns a view that this connection may change, or null if the view does not exist and
  // `ifExists` is set. Throws in every other case.
  [[nodiscard]] TablePtr findOwnView(const Catalog& catalog, const ast::TableName& name,
                                     bool ifExists) const;

  // Evaluates an expression that must be constant, apart from parameters. If it is not, throws
  // `code` with a message that names `what`. If `column` is given, the value is converted as it
  // would be when stored in that column.
  [[nodiscard]] TypedValue evaluate(const ast::Expression& expression, ErrorCode code,
                                    std::string_view what, const Column* column = nullptr) const;
  // Works like evaluate(), but for an expression that is evaluated only once and so may read the
  // clock.
  [[nodiscard]] Value evaluateNow(const ast::Expression& expression, std::string_view what,
                                  const Column& column) const;
  // Evaluates constant text and returns it as an absolute path. Every path in a statement goes
  // through this function, which requires a privileged connection.
  [[nodiscard]] std::string evaluatePath(const ast::Expression& expression,
                                         std::string_view what) const;

  // Checks that this connection may alter the table, and returns a copy of the table to change.
  [[nodiscard]] Table tableToAlter(const Catalog& catalog, const ast::TableName& name,
                                   bool mayBeStream = false) const;
  // Guards a statement that drops rows in bulk, such as TRUNCATE. Throws if a change stream would
  // miss the deletion, if the table is external, or if requireScnNotInPast() throws.
  void requireRowsMayBeDropped(const Table& table, Position at) const;
  // Throws Conflict if CurrentSCN is in the past, because the statement could then drop newer rows.
  void requireScnNotInPast(Position at) const;
};

}  // namespace bennu
