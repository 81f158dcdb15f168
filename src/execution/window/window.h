// The operator for window functions. The plan and the context must outlive the operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] OperatorPtr makeWindow(const plan::Window& window, OperatorPtr input,
                                     ExecutionContext& context);

}  // namespace bennu
