#pragma once

#include <span>

#include "planner/demand.h"

namespace bennu {

struct PlannerOptions {
  bool mayUseIndexes = true;
};

// Chooses how to read the rows of `get` that pass all of `terms`: through the table's key or an
// index, and in which direction.
[[nodiscard]] Planned planAccess(const logical::Get& get, std::span<const ExprPtr> terms,
                                 const Demand& demand, const PlannerOptions& options);

// `input`, filtered by `terms`, and narrowed to `slots`.
[[nodiscard]] plan::NodePtr planFilter(plan::NodePtr input, std::vector<ExprPtr> terms,
                                       const std::set<SlotId>& slots);

}  // namespace bennu
