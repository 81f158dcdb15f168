#pragma once

#include <memory>

#include "exec/pipeline.h"
#include "planner/plan.h"

namespace bennu {

// The plan and the context must outlive the source.
[[nodiscard]] std::unique_ptr<Source> makeScanSource(const plan::Scan& scan,
                                                     ExecutionContext& context);

}  // namespace bennu
