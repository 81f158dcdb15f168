#pragma once

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// The arguments must outlive the source.
[[nodiscard]] std::unique_ptr<Source> makeSupplierScan(const plan::SuppliedRows& rows,
                                                       const ExecutionContext& context);

}  // namespace bennu
