// The steps of a pipeline, and how plan nodes name their columns to the evaluator.
#pragma once

#include <span>
#include <vector>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] SlotLayout layoutOf(const plan::Node& node);
[[nodiscard]] std::vector<DataType> typesOf(std::span<const Slot> slots);
// Where each of `slots` is in the output of `node`.
[[nodiscard]] std::vector<std::size_t> positionsOf(std::span<const Slot> slots,
                                                   const plan::Node& node);

// The plan and the context must outlive these.
[[nodiscard]] StepMaker filterStep(const plan::Filter& filter, std::span<const Slot> output,
                                   const ExecutionContext& context);
[[nodiscard]] StepMaker projectStep(const plan::Project& project, const ExecutionContext& context);

}  // namespace bennu
