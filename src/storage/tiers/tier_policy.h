// Works out what a table's TierPolicy calls for at a given time, in milliseconds since 1970.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/schema/table.h"

namespace bennu {

// Returns the table's ranges with those added that should exist by now, or nothing if none is
// missing. They reach some periods ahead. They reach back to the age at which ranges are dropped
// or, without one, to the last earlier range. Throws LimitExceeded if there would be too many.
[[nodiscard]] std::optional<Ranges> withDueRanges(const Table& table, std::int64_t now);

// Returns whether all the time that a range holds is older than `age`.
[[nodiscard]] bool isOlderThan(const Table& table, const Range& range, const TierPolicy::Age& age,
                               std::int64_t now);

// Formats an age as in "3 MONTHS".
[[nodiscard]] std::string textOf(const TierPolicy::Age& age);

}  // namespace bennu
