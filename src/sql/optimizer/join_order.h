#pragma once

#include <optional>
#include <set>

#include "sql/optimizer/row_estimator.h"

namespace bennu {

// Puts each run of inner joins in a cheap order, and makes every join build its smaller side.
//
// It is greedy: of the inputs that a condition connects, it joins the two that give the fewest
// rows, again and again. That takes quadratic time, and may give a bushy tree.
[[nodiscard]] logical::NodePtr orderJoins(const logical::NodePtr& node, RowEstimator& estimator);

// Either = or its form in which NULL equals NULL.
[[nodiscard]] bool isEquality(const Expr& term);

// An equality between the two sides of a join.
struct KeyPair {
  ExprPtr one;
  ExprPtr other;
  bool matchesNull = false;
};
[[nodiscard]] std::optional<KeyPair> asKeyPair(const ExprPtr& term, const std::set<SlotId>& one,
                                               const std::set<SlotId>& other);

}  // namespace bennu
