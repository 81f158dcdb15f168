// The operator for ORDER BY, with or without a LIMIT. The plan and the context must outlive the
// operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] OperatorPtr makeSort(const plan::Sort& sort, std::span<const Slot> output,
                                   PipelinePtr input);

}  // namespace bennu
