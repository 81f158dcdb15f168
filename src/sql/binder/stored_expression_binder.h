// Binds the expressions that are stored with a table: those of its indexes, and its TTL.
#pragma once

#include <optional>
#include <string>

#include "sql/binder/resolved_table.h"

namespace bennu {

// For an index on a table, or on a view that shares its rows.
class IndexBinder {
 public:
  // `functions` serves only to say why one of them is refused, and may be null.
  IndexBinder(const Catalog& catalog, const UserFunctions* functions, const TablePtr& tableOrView);

  [[nodiscard]] const ResolvedTable& resolved() const { return resolved_; }

  // Each throws 520 for an aggregate, and 521 if the value can change while its row does not.
  // `text` is the expression as it was written.
  [[nodiscard]] StoredExpression bindKey(const ast::Expression& expression, std::string text);
  // Together with the conditions of the view. Absent if there are none at all.
  [[nodiscard]] std::optional<StoredExpression> bindCondition(
      const std::optional<ast::Expression>& where, std::string text);

 private:
  BindContext context_;
  std::optional<OwnedName> view_;
  ResolvedTable resolved_;
};

[[nodiscard]] TimeToLive bindAgeLimit(const Catalog& catalog, const Table& table,
                                      std::int64_t seconds);
// `text` is the condition on which a row expires.
[[nodiscard]] TimeToLive bindExpiryCondition(const Catalog& catalog, const UserFunctions* functions,
                                             const Table& table, const std::string& text);

// `table` with only the columns that a formula names, so that none added since can take or share a
// name.
[[nodiscard]] TablePtr asNamedBy(const StoredExpression& storedExpression, Table table);
// A formula of an index of `table`, bound again from its text. The catalog gives its view.
[[nodiscard]] StoredExpression boundAgain(const Catalog& catalog, const Table& table,
                                          const StoredExpression& storedExpression,
                                          bool isCondition);
// Binds all those of a table that has been read from the catalog.
void bindStoredExpressions(const Catalog& catalog, Table& table);

}  // namespace bennu
