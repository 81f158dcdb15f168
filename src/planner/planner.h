#pragma once

#include <span>

#include "planner/demand.h"

namespace bennu {

// A plan whose output has at least `slots`. Planning reads no data and no guideposts.
[[nodiscard]] plan::NodePtr planQuery(const logical::Node& root, std::span<const SlotId> slots,
                                      const PlannerOptions& options);

// Whether a run reads at most one stored row, and so needs no snapshot.
[[nodiscard]] bool readsOneRowAtMost(const plan::Node& root);

}  // namespace bennu
