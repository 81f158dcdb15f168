#pragma once

#include <span>

#include "sql/planner/index_matching.h"

namespace bennu {

// Plans how to read the rows of a table that pass all of `terms`.
//
// Rules pick one path from the table and its covering indexes, regardless of their sizes. If other
// paths could be cheaper for some values, the plan is a plan::Choice among all of them, and each
// execution chooses by cost.
[[nodiscard]] Planned planAccess(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                                 const Requirements& required);

}  // namespace bennu
