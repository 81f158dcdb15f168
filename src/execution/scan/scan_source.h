#pragma once

#include <memory>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// The arguments must outlive the source. `counts` may be null.
[[nodiscard]] std::unique_ptr<Source> makeScanSource(const plan::Scan& scan,
                                                     ExecutionContext& context, ScanCounts* counts);

}  // namespace bennu
