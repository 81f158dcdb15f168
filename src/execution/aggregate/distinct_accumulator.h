#pragma once

#include <memory>

#include "execution/pipeline/operator.h"
#include "sql/logical/logical.h"

namespace bennu {

// Returns an accumulator for a DISTINCT call. It passes each distinct value of each group once to
// the call's own accumulator. The values spill to disk if memory runs short.
[[nodiscard]] std::unique_ptr<Accumulator> makeDistinctAccumulator(const AggregateCall& call,
                                                                   ExecutionContext& context);

}  // namespace bennu
