// Binds UNION, INTERSECT, EXCEPT and VALUES.
#pragma once

#include <span>

#include "sql/binder/scope.h"

namespace bennu {

// Binds a chain of set operations, in which INTERSECT takes precedence. operators[i] stands between
// operands[i] and operands[i + 1], and any further operators are ignored.
[[nodiscard]] BoundQuery bindSetOperation(BindContext& context,
                                          std::span<const ast::Query> operands,
                                          std::span<const ast::SetOperator> operators,
                                          OuterScopes outerScopes);

[[nodiscard]] BoundQuery bindValuesQuery(BindContext& context, std::span<const ast::ValuesRow> rows,
                                         OuterScopes outerScopes);

// Gives each column the same type in all the queries, and a slot of its own. Throws
// UnionColumnCounts or UnionColumnTypes if the queries do not match.
void unifyColumns(BindContext& context, std::span<BoundQuery> queries, Position at);

}  // namespace bennu
