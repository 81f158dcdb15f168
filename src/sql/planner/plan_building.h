// Builds the small nodes that the planner puts on top of other nodes.
#pragma once

#include <set>

#include "sql/physical/plan.h"

namespace bennu {

// Filters `input` by `terms`, and narrows its output to `slots`. Runtime filters among the terms
// are ignored, because they are only hints for a scan. Returns `input` unchanged if no term
// remains.
[[nodiscard]] plan::NodePtr planFilter(plan::NodePtr input, std::vector<ExprPtr> terms,
                                       const std::set<SlotId>& slots);

// Projects `input` to exactly `slots`, in ascending order, so that all the inputs of a Choice or a
// Combine have the same columns.
[[nodiscard]] plan::NodePtr projectToSlots(plan::NodePtr input, const std::set<SlotId>& slots);

// Projects `input` to exactly `slots`, in the order listed.
[[nodiscard]] plan::NodePtr projectInOrder(plan::NodePtr input, std::span<const SlotId> slots);

}  // namespace bennu
