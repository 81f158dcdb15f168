#pragma once

#include "sql/binder/source_binder.h"

namespace bennu {

// Binds a SELECT, with its ORDER BY and LIMIT. `source` is its FROM clause, already bound.
[[nodiscard]] BoundQuery bindSelect(BindContext& context, const BoundSource& source,
                                    const ast::Query& query);

// Applies the ORDER BY and LIMIT of `query` to the rows of a set operation or a VALUES list.
[[nodiscard]] BoundQuery bindOrderAndLimit(BindContext& context, const BoundSource& source,
                                           const ast::Query& query);

// Binds the rows of a table that the WHERE, ORDER BY and LIMIT of `query` select. The result keeps
// all the slots of the table.
[[nodiscard]] logical::NodePtr bindChosenRows(BindContext& context, const BoundSource& source,
                                              const ast::Query& query);

}  // namespace bennu
