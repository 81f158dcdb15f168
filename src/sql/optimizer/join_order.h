#pragma once

#include <optional>
#include <set>

#include "sql/optimizer/row_estimator.h"

namespace bennu {

// Reorders each group of adjacent inner joins, and chooses the build side of every join, which is
// normally the smaller side.
//
// The algorithm is greedy: among the pairs of inputs that a condition connects, it repeatedly joins
// the pair that produces the fewest rows. This takes quadratic time and may produce a bushy tree.
[[nodiscard]] logical::NodePtr orderJoins(const logical::NodePtr& node, RowEstimator& estimator);

// Returns whether `term` is an equality: either =, or the null-safe form in which NULL equals NULL.
[[nodiscard]] bool isEquality(const Expr& term);

// An equality between the two sides of a join.
struct KeyPair {
  ExprPtr one;
  ExprPtr other;
  bool matchesNull = false;
};
// Returns `term` as a pair of join keys, if it equates an expression over the slots `one` with an
// expression over the slots `other`. Constant and volatile operands do not qualify.
[[nodiscard]] std::optional<KeyPair> asKeyPair(const ExprPtr& term, const std::set<SlotId>& one,
                                               const std::set<SlotId>& other);

}  // namespace bennu
