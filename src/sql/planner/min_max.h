// MIN and MAX from the ends of a key.
#pragma once

#include "sql/physical/plan.h"
#include "sql/planner/index_matching.h"

namespace bennu {

// If every call is the MIN or MAX of a column whose order the table or an index gives: the few rows
// that hold those values, over which the same calls give the same results. Otherwise null.
[[nodiscard]] plan::NodePtr planMinMax(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                                       std::span<const AggregateCall> calls);

}  // namespace bennu
