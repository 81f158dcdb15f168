// Paths that find the keys of rows through several indexes, and combine them.
#pragma once

#include "sql/planner/access_candidate.h"

namespace bennu {

// Each gives, once, the table's key of every row that passes `terms`, and perhaps of others: the
// union for an OR whose parts different indexes serve, and intersections of two indexes that serve
// different terms. `candidates` are those of the table and its usable indexes.
[[nodiscard]] std::vector<plan::NodePtr> planKeyCombinations(const IndexMatcher& matcher,
                                                             std::span<const ExprPtr> terms,
                                                             std::span<const Candidate> candidates);

}  // namespace bennu
