// The names that WITH defines.
#pragma once

#include <deque>
#include <optional>

#include "sql/binder/scope.h"

namespace bennu {

struct CommonTableName {
  const ast::CommonTable* definition = nullptr;
  OuterScopes outerScopes;  // Those of its query, and so the way to the earlier names.
  bool mayRecur = false;

  std::optional<BoundQuery> shared;  // Its rows, if they are computed only once.
  std::optional<BoundQuery>
      workTable;  // While its recursive part is being bound: what its name reads.
  bool isBeingBound = false;
};

// Adds the names of a query's WITH to `names`, and gives the surroundings of its body.
[[nodiscard]] OuterScopes defineCommonTables(const ast::Query& query, OuterScopes outerScopes,
                                             std::deque<CommonTableName>& names);

// Nothing if no WITH has that name. Each use is bound anew, so that filters reach its tables,
// unless the uses could then disagree or would be too many.
[[nodiscard]] std::optional<BoundQuery> bindCommonTable(BindContext& context, const ast::Name& name,
                                                        OuterScopes outerScopes);

}  // namespace bennu
