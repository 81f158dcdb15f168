#pragma once

#include <memory>

#include "exec/pipeline.h"
#include "planner/plan.h"

namespace bennu {

// The arguments must outlive the source. `counts` may be null.
[[nodiscard]] std::unique_ptr<Source> makeScanSource(const plan::Scan& scan,
                                                     ExecutionContext& context, ScanCounts* counts);

}  // namespace bennu
