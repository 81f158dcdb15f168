// Plans access paths that find the keys of rows through several indexes, and combine those keys.
#pragma once

#include "sql/planner/access_candidate.h"

namespace bennu {

// Returns plans that each produce the primary key of every row that passes `terms`, and perhaps of
// other rows, with no duplicates. A plan is either a union, for an OR whose alternatives are served
// by different indexes, or an intersection of two indexes that serve different terms. `candidates`
// are the candidates for the table and its usable indexes.
[[nodiscard]] std::vector<plan::NodePtr> planKeyCombinations(const IndexMatcher& matcher,
                                                             std::span<const ExprPtr> terms,
                                                             std::span<const Candidate> candidates);

// Plans a scan that produces only primary keys. Terms that the index cannot test are left for the
// caller to test on the rows.
[[nodiscard]] plan::NodePtr planKeysOnly(const IndexMatcher& matcher, const Index* index,
                                         std::span<const ExprPtr> terms);

[[nodiscard]] plan::NodePtr combine(plan::Combine::Kind kind, std::vector<plan::NodePtr> inputs);

}  // namespace bennu
