#pragma once

#include <memory>

#include "sql/logical/logical.h"

namespace bennu {

// Passes each distinct value of each group, once, to the call's own accumulator.
[[nodiscard]] std::unique_ptr<Accumulator> makeDistinctAccumulator(const AggregateCall& call);

}  // namespace bennu
