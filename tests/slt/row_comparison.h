// Compares rows according to their column types. It uses none of the engine's code, because it is
// there to check the engine.
#pragma once

#include "slt/record.h"

#include <vector>

namespace bennu::slt {

// Requires: each row of `actual` has a value for each of the expected types.
[[nodiscard]] bool rowsMatch(const ExpectRows& expected, const std::vector<Row>& actual);

}  // namespace bennu::slt
