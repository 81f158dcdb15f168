// The join operators. The plan and the context must outlive each operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] std::unique_ptr<Source> makeHashJoin(const plan::Join& join,
                                                   std::span<const Slot> output, PipelinePtr probe,
                                                   PipelinePtr build);

[[nodiscard]] OperatorPtr makeMergeJoin(const plan::Join& join, std::span<const Slot> output,
                                        OperatorPtr probe, OperatorPtr build,
                                        ExecutionContext& context);

}  // namespace bennu
