#pragma once

#include <vector>

#include "sql/logical/logical.h"

namespace bennu {

// Returns a tree for the rows of `node` that pass `terms`, in which those predicates and the tree's
// own filters are pushed as close to the tables as possible. An outer join becomes an inner join if
// the predicates would drop all of its NULL-padded rows.
[[nodiscard]] logical::NodePtr pushFilters(const logical::NodePtr& node,
                                           std::vector<ExprPtr> terms = {});

// Returns whether a node's results depend on whole groups of rows. A scan may apply a runtime
// filter to only some rows of a group, so the filter must be tested again above such a node.
// Otherwise an expression could fail on the result for a part of a group.
[[nodiscard]] inline bool formsGroups(const logical::Node& node) {
  return node.as<logical::Aggregate>() || node.as<logical::Window>();
}

}  // namespace bennu
