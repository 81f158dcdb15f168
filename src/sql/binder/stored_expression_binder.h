// Binds the expressions that are stored with a table: index keys, index conditions, CHECK
// constraints and the TTL condition.
#pragma once

#include <optional>
#include <string>

#include "sql/binder/expression_version.h"
#include "sql/binder/resolved_table.h"

namespace bennu {

// Binds the expressions of an index on a table, or on a view that shares a table's rows.
class IndexBinder {
 public:
  // `functions` may be null. It is only used to explain why a user-defined function is rejected.
  IndexBinder(const Catalog& catalog, const UserFunctions* functions, const TablePtr& tableOrView,
              const TextOrigin& origin);

  [[nodiscard]] const ResolvedTable& resolved() const { return resolved_; }

  // Both bind functions throw AggregateInIndex for an aggregate, and NonDeterministicIndex if the
  // value can change while its row does not. `text` is the expression as it was written.
  [[nodiscard]] StoredExpression bindKey(const ast::Expression& expression, std::string text);
  // Binds the index's WHERE together with the conditions of the view. Returns nothing if there is
  // no condition at all.
  [[nodiscard]] std::optional<StoredExpression> bindCondition(
      const std::optional<ast::Expression>& where, std::string text);

 private:
  // Binds one expression, and records its version together with that of the view's conditions.
  [[nodiscard]] StoredExpression bindWithVersion(const ast::Expression* expression,
                                                 bool isCondition);

  BindContext context_;
  ExpressionVersion versionOfView_;
  std::optional<OwnedName> view_;
  ResolvedTable resolved_;
};

// Binds a TTL under which a row expires `seconds` after it was written.
[[nodiscard]] TimeToLive bindAgeLimit(const Catalog& catalog, const Table& table,
                                      std::int64_t seconds);
// Binds a conditional TTL. `text` is the condition under which a row expires.
[[nodiscard]] TimeToLive bindExpiryCondition(const Catalog& catalog, const UserFunctions* functions,
                                             const Table& table, const std::string& text,
                                             const TextOrigin& origin);

// Binds the condition of a CHECK constraint, and returns CheckConstraint::violation.
[[nodiscard]] StoredExpression bindCheck(const Catalog& catalog, const UserFunctions* functions,
                                         const Table& table, const ast::Expression& condition,
                                         std::string text, const TextOrigin& origin);

// Returns `table` with all columns hidden except those that the stored expression names, so that a
// column added since cannot capture a name or make it ambiguous.
[[nodiscard]] TablePtr withOnlyColumnsOf(const StoredExpression& storedExpression, Table table);
// Rebinds a stored expression of an index of `table` from its text. If the index is on a view, the
// view is looked up in `catalog`.
[[nodiscard]] StoredExpression rebind(const Catalog& catalog, const Table& table,
                                      const StoredExpression& storedExpression, bool isCondition);
// Throws NonDeterministicIndex if the expression uses a time zone that may be LOCAL.
void requireFixedZones(const StoredExpression& storedExpression, Position at);

// Binds all the stored expressions of a table that has been read from the catalog. An index whose
// expressions no longer have the versions that it was built with becomes stale.
void bindStoredExpressions(const Catalog& catalog, Table& table);

}  // namespace bennu
