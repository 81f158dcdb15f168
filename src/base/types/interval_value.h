// An INTERVAL is a byte string that starts with its whole length, so intervals sort as their bytes
// do.
#pragma once

#include <string>
#include <string_view>

#include <bennu/interval.h>
#include "base/types/calendar.h"

namespace bennu::intervals {

inline constexpr std::int64_t daysPerMonth = 30;

[[nodiscard]] std::string encode(const Interval& interval);
[[nodiscard]] Interval decode(std::string_view bytes);

// Returns the length in microseconds, with months of 30 days and days of 24 hours.
[[nodiscard]] Int128 lengthOf(const Interval& interval);

// This function and those below throw Arithmetic if a part is out of range.
[[nodiscard]] Interval make(Int128 months, Int128 days, Int128 micros);
[[nodiscard]] Interval sum(const Interval& left, const Interval& right);
[[nodiscard]] Interval negated(const Interval& interval);
// Multiplies by `factor` over `divisor`. A fraction of a month becomes days, and one of a day
// becomes time.
[[nodiscard]] Interval scaled(const Interval& interval, double factor, double divisor = 1);
// Turns each 24 hours into a day, and each 30 days into a month.
[[nodiscard]] Interval justifyHours(const Interval& interval);
[[nodiscard]] Interval justifyDays(const Interval& interval);
[[nodiscard]] Interval justify(const Interval& interval);

// Adds the months and then the days to a local time. A day past the end of its month becomes the
// last day.
[[nodiscard]] Timestamp addCalendarParts(const Timestamp& local, const Interval& interval);

}  // namespace bennu::intervals
