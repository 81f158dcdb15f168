#pragma once

#include <span>

#include "engine/database/session.h"
#include "engine/statement/result.h"
#include "sql/binder/bind_context.h"
#include "storage/index/index_build.h"
#include "storage/table/schema_change.h"

namespace bennu {

// What a statement other than a query or a write runs with: DDL, COPY and the administrative ones.
struct CommandContext {
  Session& session;
  std::span<const TypedValue> binds;
  const Cancellation& cancellation;
  Outcome& outcome;

  // Throws 518 on a read-only connection.
  [[nodiscard]] SchemaChange beginChange() const;
  void publish(SchemaChange& change) const;

  [[nodiscard]] BuildResources buildResources() const;
  [[nodiscard]] BindContext bindContext(const Catalog& catalog) const;
  // Of a view or a sequence that this connection makes.
  [[nodiscard]] OwnedName ownedName(const ast::TableName& name) const;
  // Throws on a tenant's connection, and says that it cannot do `action`.
  void requireNoTenant(Position at, std::string_view action,
                       ErrorCode code = ErrorCode::ChangeNotAllowed) const;
  // Throws 9009 with Privileged=false, and says that `what` needs more.
  void requirePrivilege(Position at, std::string_view what) const;
  // One that this connection may change. Null if there is none, and `ifExists` makes that no error.
  [[nodiscard]] TablePtr findOwnView(const Catalog& catalog, const ast::TableName& name,
                                     bool ifExists) const;

  // The value of an expression that must be constant, binds aside. Otherwise the error has the
  // given code, and names `what`. If there is a `column`, it is the value as stored there.
  [[nodiscard]] TypedValue evaluate(const ast::Expression& expression, ErrorCode code,
                                    std::string_view what, const Column* column = nullptr) const;
  // The same for one that is worked out once and for all, and so may read the clock.
  [[nodiscard]] Value evaluateNow(const ast::Expression& expression, std::string_view what,
                                  const Column& column) const;
  // An absolute path, from text that is constant. Every path in a statement passes here, and needs
  // privilege.
  [[nodiscard]] std::string evaluatePath(const ast::Expression& expression,
                                         std::string_view what) const;

  // A copy of a table to change, once this connection is known to be allowed that.
  [[nodiscard]] Table tableToAlter(const Catalog& catalog, const ast::TableName& name,
                                   bool mayBeStream = false) const;
  // For a statement that takes rows away whole. Throws if they could be missed or be newer than it.
  void requireRowsMayBeDropped(const Table& table, Position at) const;
  void requirePresent(Position at) const;
};

}  // namespace bennu
