#pragma once

#include <memory>

#include "base/functions/aggregate_function.h"

namespace bennu {

// Returns an accumulator for the SUM of decimals, or for their AVG if `isMean`.
[[nodiscard]] std::unique_ptr<Accumulator> makeDecimalSum(bool isMean);

}  // namespace bennu
