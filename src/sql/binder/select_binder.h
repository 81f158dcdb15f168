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

// Keeps the first row, in the given order, of those that are equal in `keys`.
[[nodiscard]] logical::NodePtr firstOfEach(BindContext& context, logical::NodePtr rows,
                                           std::span<const SlotId> keys,
                                           std::vector<SortKey> order);

}  // namespace bennu
