// The operator that ends a pipeline. The plan and the context must outlive the operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// Returns an operator that emits the rows of a pipeline in the order of its source, while other
// threads read ahead.
[[nodiscard]] OperatorPtr makeGather(PipelinePtr input, std::span<const Slot> output);

}  // namespace bennu
