// UNION, INTERSECT, EXCEPT and VALUES.
#pragma once

#include <span>

#include "sql/binder/scope.h"

namespace bennu {

// There is an operator between each two operands. Any more are ignored.
[[nodiscard]] BoundQuery bindSetOperation(BindContext& context,
                                          std::span<const ast::Query> operands,
                                          std::span<const ast::SetOperator> operators,
                                          OuterScopes outerScopes);

[[nodiscard]] BoundQuery bindValuesQuery(BindContext& context, std::span<const ast::ValuesRow> rows,
                                         OuterScopes outerScopes);

// Gives each column one type in all the queries, and a slot of its own. Throws 525 or 526.
void unifyColumns(BindContext& context, std::span<BoundQuery> queries, Position at);

}  // namespace bennu
