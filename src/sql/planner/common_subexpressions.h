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

}  // namespace bennu
