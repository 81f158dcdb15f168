// The steps of a pipeline, and helpers that map the output slots of plan nodes to the columns of
// batches.
#pragma once

#include <span>
#include <vector>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] SlotLayout layoutOf(const plan::Node& node);
[[nodiscard]] std::vector<DataType> typesOf(std::span<const Slot> slots);
// Returns the position of each of `slots` in the output of `node`.
[[nodiscard]] std::vector<std::size_t> positionsOf(std::span<const Slot> slots,
                                                   const plan::Node& node);

// The plan and the context must outlive the steps and their makers.
[[nodiscard]] StepMaker filterStep(const plan::Filter& filter, std::span<const Slot> output,
                                   const ExecutionContext& context);
[[nodiscard]] StepMaker projectStep(const plan::Project& project, const ExecutionContext& context);

}  // namespace bennu
