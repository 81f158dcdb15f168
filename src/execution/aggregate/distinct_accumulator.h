#pragma once

#include <memory>

#include "sql/logical/logical.h"

namespace bennu {

// Returns an accumulator for a DISTINCT call. It passes each distinct value of each group once to
// the call's own accumulator.
[[nodiscard]] std::unique_ptr<Accumulator> makeDistinctAccumulator(const AggregateCall& call);

}  // namespace bennu
