// The operators for GROUP BY and aggregates. The plan and the context must outlive each operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

[[nodiscard]] std::unique_ptr<Source> makeHashAggregate(const plan::Aggregate& aggregate,
                                                        PipelinePtr input);

[[nodiscard]] OperatorPtr makeStreamingAggregate(const plan::Aggregate& aggregate,
                                                 PipelinePtr input);

}  // namespace bennu
