#pragma once

#include <span>

#include "sql/logical/logical.h"

namespace bennu {

// The rows of a subquery, which must be joined to a clause's input before its expressions can read
// them.
struct SubqueryJoin {
  JoinKind kind = JoinKind::Mark;
  logical::NodePtr rows;
  ExprPtr condition;
  SlotId mark{};
  // Nothing is joined: `condition` is a value of any type, which each row draws into `mark`.
  bool isSequenceCall = false;
};

// `input`, joined with each attachment in turn.
[[nodiscard]] logical::NodePtr joinSubqueries(logical::NodePtr input,
                                              std::span<const SubqueryJoin> subqueryJoins);

}  // namespace bennu
