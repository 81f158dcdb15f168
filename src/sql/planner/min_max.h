// Answers MIN and MAX by reading only the ends of a table or an index.
#pragma once

#include "sql/physical/plan.h"
#include "sql/planner/index_matching.h"

namespace bennu {

// Plans a read of the few rows that hold the minimum and maximum values, so that the calls return
// the same results over those rows as over all the rows. Returns null unless every call is the MIN
// or MAX of a column whose order the table or an index provides.
[[nodiscard]] plan::NodePtr planMinMax(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                                       std::span<const AggregateCall> calls);

}  // namespace bennu
