#pragma once

#include <vector>

#include "sql/logical/logical.h"

namespace bennu {

// Returns a tree for the rows of `node` that pass `terms`, in which those predicates and the tree's
// own filters are pushed as close to the tables as possible. An outer join becomes an inner join if
// the predicates would drop all of its NULL-padded rows.
[[nodiscard]] logical::NodePtr pushFilters(const logical::NodePtr& node,
                                           std::vector<ExprPtr> terms = {});

}  // namespace bennu
