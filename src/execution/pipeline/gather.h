// The operator that ends a pipeline. The plan and the context must outlive each operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// A pipeline's rows, in its order.
[[nodiscard]] OperatorPtr makeGather(PipelinePtr input, std::span<const Slot> output);

}  // namespace bennu
