#pragma once

#include "harness/suite.h"
#include "order_history/orders.h"

namespace bench::order_history {

void addBenchmarks(Suite& suite, Orders& orders);

}  // namespace bench::order_history
