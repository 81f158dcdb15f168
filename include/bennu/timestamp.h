#pragma once

#include <bennu/export.h>

#include <chrono>
#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace bennu {

// The value of a DATE or a TIME: an instant in UTC, with millisecond precision.
using Date = std::chrono::sys_time<std::chrono::milliseconds>;

// The value of a TIMESTAMP: an instant in UTC, with nanosecond precision. Its range reaches the
// year 9999, whereas a sys_time of nanoseconds ends in 2262.
struct BENNU_API Timestamp {
  std::int64_t seconds = 0;  // The seconds since 1970, rounded down.
  std::int32_t nanos = 0;    // The nanoseconds within the second, from 0 to 999,999,999.

  constexpr Timestamp() = default;
  constexpr Timestamp(std::int64_t wholeSeconds, std::int32_t nanosOfSecond)
      : seconds(wholeSeconds), nanos(nanosOfSecond) {}
  template <typename Duration>
  constexpr Timestamp(std::chrono::sys_time<Duration> time)  // NOLINT(*-explicit-constructor)
      : seconds(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count()),
        nanos(static_cast<std::int32_t>(std::chrono::duration_cast<std::chrono::nanoseconds>(
                                            time - std::chrono::floor<std::chrono::seconds>(time))
                                            .count())) {}

  // Converts to a sys_time, rounding down to `Duration`. Requires that the instant is in the range
  // of that sys_time.
  template <typename Duration = std::chrono::nanoseconds>
  [[nodiscard]] constexpr std::chrono::sys_time<Duration> toSysTime() const {
    return std::chrono::floor<Duration>(std::chrono::sys_seconds{std::chrono::seconds{seconds}}) +
           std::chrono::floor<Duration>(std::chrono::nanoseconds{nanos});
  }

  // Formats the instant like "2024-03-01 10:20:30.000". Uses nine decimal places if three cannot
  // hold the value exactly.
  [[nodiscard]] std::string toString() const;

  friend constexpr auto operator<=>(const Timestamp&, const Timestamp&) = default;
};

BENNU_API std::ostream& operator<<(std::ostream& out, const Timestamp& value);

}  // namespace bennu
