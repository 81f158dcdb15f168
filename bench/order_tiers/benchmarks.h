#pragma once

#include "harness/suite.h"
#include "order_tiers/sales.h"

namespace bench::order_tiers {

// `sales` must outlive the suite's run.
void addBenchmarks(Suite& suite, Sales& sales);

}  // namespace bench::order_tiers
