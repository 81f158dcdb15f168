// Small nodes that the planner puts on top of others.
#pragma once

#include <set>

#include "sql/physical/plan.h"

namespace bennu {

// `input`, filtered by those of `terms` that are not just advice, and narrowed to `slots`.
[[nodiscard]] plan::NodePtr planFilter(plan::NodePtr input, std::vector<ExprPtr> terms,
                                       const std::set<SlotId>& slots);

// `input`, with just `slots` and in their order, as each input of a Choice or a Combine must have.
[[nodiscard]] plan::NodePtr planExactly(plan::NodePtr input, const std::set<SlotId>& slots);

// The same for a list.
[[nodiscard]] plan::NodePtr planInOrder(plan::NodePtr input, std::span<const SlotId> slots);

}  // namespace bennu
