#pragma once

#include <cstdint>

#include "base/functions/scalar_function.h"

namespace bennu {

enum class DecimalOperation : std::uint8_t { Add, Subtract, Multiply };

// Adds a fast path to a binary operator on decimals, which computes in 64 bits where that is exact.
[[nodiscard]] ScalarFunction withNarrowForm(ScalarFunction function, DecimalOperation operation);

}  // namespace bennu
