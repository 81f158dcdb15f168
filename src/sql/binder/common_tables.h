// Binds common table expressions (CTEs), the names that WITH defines.
#pragma once

#include <deque>
#include <optional>

#include "sql/binder/scope.h"

namespace bennu {

// One CTE that is in scope, and the state of its binding.
struct CommonTableName {
  const ast::CommonTable* definition = nullptr;
  OuterScopes outerScopes;  // The scopes that its query sees, which link to the earlier CTEs.
  bool mayRecur = false;

  std::optional<BoundQuery> shared;  // A scan of its rows, if it is materialized.
  std::shared_ptr<const logical::Materialized>
      sharable;  // Its rows, if the optimizer may share them.
                 // What its name reads while its recursive part is being bound.
  std::optional<BoundQuery> workTable;
  bool isBeingBound = false;
};

// Adds the CTEs of a query to `names`, and returns the scopes that the query's body sees.
[[nodiscard]] OuterScopes defineCommonTables(const ast::Query& query, OuterScopes outerScopes,
                                             std::deque<CommonTableName>& names);

// Binds a reference to a CTE, or returns nothing if no CTE has that name. Each reference is bound
// afresh, so that filters can reach its tables. The CTE is materialized instead if it is volatile,
// because the references could then disagree, or if the statement already reads too many tables.
// Otherwise the optimizer may still share it.
[[nodiscard]] std::optional<BoundQuery> bindCommonTable(BindContext& context, const ast::Name& name,
                                                        OuterScopes outerScopes);

}  // namespace bennu
