#pragma once

#include "sql/binder/source_binder.h"

namespace bennu {

// A SELECT, with its ORDER BY and LIMIT, whose FROM has been bound.
[[nodiscard]] BoundQuery bindSelect(BindContext& context, const BoundSource& source,
                                    const ast::Query& query);

// The ORDER BY and LIMIT of `query`, over rows that are no SELECT of its own.
[[nodiscard]] BoundQuery bindSortAndCut(BindContext& context, const BoundSource& source,
                                        const ast::Query& query);

// The rows of a table that the WHERE, ORDER BY and LIMIT of `query` choose, with all its slots.
[[nodiscard]] logical::NodePtr bindChosenRows(BindContext& context, const BoundSource& source,
                                              const ast::Query& query);

}  // namespace bennu
