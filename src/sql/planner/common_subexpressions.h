#pragma once

#include <span>

#include "sql/logical/id_allocator.h"
#include "sql/physical/plan.h"

namespace bennu {

// If `expressions` repeat a computation that every row needs, returns a plan that adds its result
// to `input`, and makes the expressions read that. Otherwise returns `input`.
[[nodiscard]] plan::NodePtr computeCommonParts(plan::NodePtr input,
                                               std::span<ExprPtr* const> expressions,
                                               IdAllocator& ids);

// Does the same for each of `expressions` whose result is a computed string. A projection can take
// a few rows at a time if those strings are long, which other operators cannot.
[[nodiscard]] plan::NodePtr computeStrings(plan::NodePtr input,
                                           std::span<ExprPtr* const> expressions, IdAllocator& ids);

}  // namespace bennu
