// Date arithmetic in the proleptic Gregorian calendar, in UTC. Every 64-bit count of milliseconds
// since 1970 is a valid date, and a Timestamp has the same range.
#pragma once

#include <bennu/timestamp.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/common/bytes.h"

namespace bennu::calendar {

inline constexpr std::int64_t millisPerSecond = 1'000;
inline constexpr std::int64_t millisPerMinute = 60 * millisPerSecond;
inline constexpr std::int64_t millisPerHour = 60 * millisPerMinute;
inline constexpr std::int64_t millisPerDay = 24 * millisPerHour;
inline constexpr std::int64_t secondsPerDay = millisPerDay / millisPerSecond;
inline constexpr std::int64_t microsPerSecond = 1'000'000;
inline constexpr std::int64_t microsPerMinute = 60 * microsPerSecond;
inline constexpr std::int64_t microsPerHour = 60 * microsPerMinute;
inline constexpr std::int64_t microsPerDay = 24 * microsPerHour;
inline constexpr std::int32_t nanosPerMicro = 1'000;
inline constexpr std::int32_t nanosPerMilli = 1'000'000;
inline constexpr std::int32_t nanosPerSecond = 1'000'000'000;

// Divides, rounding towards minus infinity. Requires a positive divisor.
template <typename Integer>
[[nodiscard]] constexpr Integer floorDivide(Integer dividend, Integer divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

[[nodiscard]] inline Timestamp fromMillis(std::int64_t millis) {
  const std::int64_t rest = millis % millisPerSecond;
  return {floorDivide(millis, millisPerSecond),
          static_cast<std::int32_t>(rest < 0 ? rest + millisPerSecond : rest) * nanosPerMilli};
}

// Returns the milliseconds since 1970, rounded down.
[[nodiscard]] inline std::int64_t toMillis(const Timestamp& instant) {
  return static_cast<std::int64_t>(Int128{instant.seconds} * millisPerSecond +
                                   instant.nanos / nanosPerMilli);
}

[[nodiscard]] inline Int128 toNanos(const Timestamp& instant) {
  return Int128{instant.seconds} * nanosPerSecond + instant.nanos;
}

// Both functions throw ErrorCode::Arithmetic if the instant is out of range.
[[nodiscard]] Timestamp fromNanos(Int128 nanos);
[[nodiscard]] std::int64_t checkedMillis(Int128 millis);

// The two ends of the range stand for PostgreSQL's infinity and -infinity.
[[nodiscard]] inline Timestamp infinity(bool isPositive) {
  return fromMillis(isPositive ? INT64_MAX : INT64_MIN);
}
[[nodiscard]] inline bool isInfinite(const Timestamp& time) {
  return time.seconds >= INT64_MAX / millisPerSecond || time.seconds < INT64_MIN / millisPerSecond;
}

// Returns the microseconds since 1970, rounded down.
[[nodiscard]] inline Int128 toMicros(const Timestamp& time) {
  return Int128{time.seconds} * microsPerSecond + time.nanos / nanosPerMicro;
}
[[nodiscard]] inline std::int64_t daysOf(const Timestamp& time) {
  return floorDivide(time.seconds, secondsPerDay);
}
[[nodiscard]] inline std::int64_t microsOfDay(const Timestamp& time) {
  return (time.seconds - daysOf(time) * secondsPerDay) * microsPerSecond +
         time.nanos / nanosPerMicro;
}
// Returns the start of the day, in milliseconds since 1970. An infinity stays as it is.
[[nodiscard]] inline std::int64_t startOfDay(const Timestamp& time) {
  if (isInfinite(time)) return time.seconds > 0 ? INT64_MAX : INT64_MIN;
  return daysOf(time) * millisPerDay;
}
// Throws ErrorCode::Arithmetic if the result is outside the range of PostgreSQL's timestamps.
[[nodiscard]] Timestamp fromMicros(Int128 micros);

struct CivilDate {
  std::int64_t year = 1970;
  int month = 1;
  int day = 1;
};

[[nodiscard]] CivilDate civilFromDays(std::int64_t daysSince1970);
// Returns the days since 1970. Requires a month from 1 to 12. A day past the end of the month
// carries over into the next month.
[[nodiscard]] std::int64_t daysFromCivil(const CivilDate& date);
[[nodiscard]] int daysInMonth(std::int64_t year, int month);

// Returns the weekday of a day counted from 1970, from 0 for Monday to 6 for Sunday.
[[nodiscard]] inline std::int64_t weekdayOf(std::int64_t days) {
  return days + 3 - floorDivide<std::int64_t>(days + 3, 7) * 7;
}

struct IsoWeek {
  std::int64_t year = 0;
  std::int64_t week = 0;
};

// Returns the ISO week of a day counted from 1970. A week belongs to the year of its Thursday.
[[nodiscard]] inline IsoWeek isoWeekOf(std::int64_t days) {
  const std::int64_t thursday = days - weekdayOf(days) + 3;
  const std::int64_t year = civilFromDays(thursday).year;
  return {year, (thursday - daysFromCivil({year, 1, 1})) / 7 + 1};
}

// Parses ISO 8601: yyyy[-MM[-dd]], then optionally a space or T and HH[:mm[:ss[.fffffffff]]], then
// optionally Z or an offset. Returns nullopt if the text has any other form, or names a day or time
// that does not exist.
[[nodiscard]] std::optional<Timestamp> tryParse(std::string_view text);
// Works like tryParse(), but throws IllegalData on failure.
[[nodiscard]] Timestamp parse(std::string_view text);

}  // namespace bennu::calendar
