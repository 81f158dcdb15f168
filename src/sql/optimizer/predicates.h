// Classifies the terms of a condition, and derives from them terms that can be tested earlier.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "base/expr/expr.h"

namespace bennu {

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

// Returns whether evaluating `value` fails for some inputs, as a division or a CAST does. Overflow
// is not counted.
[[nodiscard]] bool rejectsSomeValues(const Expr& value);

// Returns whether `term` equates two columns whose values are interchangeable in a comparison.
[[nodiscard]] bool equatesColumns(const Expr& term);

// Returns equivalent terms, in which the terms that all the alternatives of an OR share stand by
// themselves.
[[nodiscard]] std::vector<ExprPtr> factorCommonTerms(std::span<const ExprPtr> terms);

// Returns a condition over only `slots` that follows from an OR, or null if there is none.
[[nodiscard]] ExprPtr impliedBy(const Expr& disjunction, const std::set<SlotId>& slots);

// Returns the new terms that follow if the columns of `equalities` are equal: a comparison of one
// such column with constants also holds for the others.
[[nodiscard]] std::vector<ExprPtr> carriedAcross(std::span<const ExprPtr> equalities,
                                                 std::span<const ExprPtr> terms);

}  // namespace bennu
