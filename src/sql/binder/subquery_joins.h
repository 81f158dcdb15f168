#pragma once

#include <span>

#include "sql/logical/logical.h"

namespace bennu {

// The rows of a subquery, which must be joined to the input of a clause before the clause's
// expressions can read them.
struct SubqueryJoin {
  JoinKind kind = JoinKind::Mark;
  logical::NodePtr rows;
  ExprPtr condition;
  SlotId mark{};
  // If this is true, nothing is joined: `condition` is a volatile expression of any type, which is
  // evaluated into `mark` once for each row.
  bool isVolatileValue = false;
};

// Returns `input` joined with each of the subqueries in turn.
[[nodiscard]] logical::NodePtr joinSubqueries(logical::NodePtr input,
                                              std::span<const SubqueryJoin> subqueryJoins);

}  // namespace bennu
