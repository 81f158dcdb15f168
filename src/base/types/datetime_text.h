// Reads and writes dates and times as PostgreSQL does with DateStyle set to ISO, MDY. The parsing
// functions throw IllegalData.
#pragma once

#include <string>
#include <string_view>

#include "base/types/time_zone.h"

namespace bennu::postgres {

// Returns the start of the day, in milliseconds since 1970. Any time of day in the text is ignored.
[[nodiscard]] std::int64_t parseDate(std::string_view text, const TimeZone& zone);
// Returns the microseconds since midnight.
[[nodiscard]] std::int64_t parseTime(std::string_view text, const TimeZone& zone);
// Any zone in the text is ignored.
[[nodiscard]] Timestamp parseLocalTimestamp(std::string_view text, const TimeZone& zone);
// The text is a time in `zone`, unless it names a zone of its own.
[[nodiscard]] Timestamp parseInstant(std::string_view text, const TimeZone& zone);

[[nodiscard]] std::string formatDate(std::int64_t millis);
// Writes hours, minutes and seconds. There may be more than 24 hours.
[[nodiscard]] std::string formatTime(std::uint64_t micros);
// With a zone, `time` is an instant, and is written as a local time with its offset.
[[nodiscard]] std::string formatTimestamp(const Timestamp& time, const TimeZone* zone,
                                          bool hasNanoseconds = false);
// Writes a point and the digits of a fraction of a second, or nothing if the fraction is zero.
[[nodiscard]] std::string formatFraction(std::uint64_t micros);
// Writes an offset from UTC as +01, +05:30 or -04:56:02.
[[nodiscard]] std::string formatOffset(std::int64_t seconds);

}  // namespace bennu::postgres
