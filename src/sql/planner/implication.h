#pragma once

#include <span>

#include "base/expr/expr.h"

namespace bennu {

// Returns true only if `condition` is TRUE in every row in which all of `terms` are TRUE, whatever
// the parameter values. It recognises equal expressions, AND and OR, and ranges and lists of
// constants on one column.
[[nodiscard]] bool implies(std::span<const ExprPtr> terms, const ExprPtr& condition);

}  // namespace bennu
