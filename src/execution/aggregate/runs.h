// Finds runs of equal rows, which arise from reading in key order.
#pragma once

#include <span>

#include "base/types/vector.h"

namespace bennu {

// Returns the first row of each run among `count` rows, or an empty selection if the runs are too
// short to be useful. Two adjacent runs may still be equal. `out` must have room for `count`
// indexes.
[[nodiscard]] Selection findLongRuns(std::span<const Vector> columns, std::size_t count,
                                     RowIndex* out);

}  // namespace bennu
