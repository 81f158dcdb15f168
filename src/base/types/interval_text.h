// Reads and writes intervals as PostgreSQL does.
#pragma once

#include <string>
#include <string_view>

#include "base/types/interval_value.h"

namespace bennu::intervals {

// Accepts "1 day 2 hours ago", "1-2 3 04:05:06" and ISO 8601's "P1DT2H". Throws IllegalData for
// other text.
[[nodiscard]] Interval parse(std::string_view text);

// Writes "1 year 2 mons 3 days 04:05:06", and "P1Y2M3DT4H5M6S".
[[nodiscard]] std::string format(const Interval& interval);
[[nodiscard]] std::string formatIso(const Interval& interval);

}  // namespace bennu::intervals
