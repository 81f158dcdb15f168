// Finds the runs of equal rows that come from reading in key order.
#pragma once

#include <span>

#include "base/types/vector.h"

namespace bennu {

// The first row of each run among `count` rows, or nothing if the runs are too short to be of use.
// Two runs that touch may still be equal. `out` has room for `count`.
[[nodiscard]] Selection findLongRuns(std::span<const Vector> columns, std::size_t count,
                                     RowIndex* out);

}  // namespace bennu
