#pragma once

#include <vector>

#include "sql/logical/logical.h"

namespace bennu {

// The rows of `node` that pass `terms`, with those and its own filters as near the tables as they
// can be. An outer join whose padded rows would all be dropped becomes an inner one.
[[nodiscard]] logical::NodePtr pushFilters(const logical::NodePtr& node,
                                           std::vector<ExprPtr> terms = {});

}  // namespace bennu
