// The operators for GROUP BY and aggregates. The plan and the context must outlive each operator.
#pragma once

#include <memory>
#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// Returns a source that groups an input in any order, and spills to disk if memory runs short.
[[nodiscard]] std::unique_ptr<Source> makeHashAggregate(const plan::Aggregate& aggregate,
                                                        PipelinePtr input);

// Returns an operator that groups an input in which each group's rows are adjacent.
[[nodiscard]] OperatorPtr makeStreamingAggregate(const plan::Aggregate& aggregate,
                                                 PipelinePtr input);

}  // namespace bennu
