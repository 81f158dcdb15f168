#pragma once

#include <bennu/export.h>

#include <chrono>
#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace bennu {

// A DATE or TIME: an instant in UTC, to the millisecond.
using Date = std::chrono::sys_time<std::chrono::milliseconds>;

// A TIMESTAMP: an instant in UTC, to the nanosecond. Unlike a sys_time of nanoseconds, which ends
// in 2262, it reaches the year 9999.
struct BENNU_API Timestamp {
  std::int64_t seconds = 0;  // Since 1970, rounded down.
  std::int32_t nanos = 0;    // 0 to 999,999,999.

  constexpr Timestamp() = default;
  constexpr Timestamp(std::int64_t wholeSeconds, std::int32_t nanosOfSecond)
      : seconds(wholeSeconds), nanos(nanosOfSecond) {}
  template <typename Duration>
  constexpr Timestamp(std::chrono::sys_time<Duration> time)  // NOLINT(*-explicit-constructor)
      : seconds(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count()),
        nanos(static_cast<std::int32_t>(std::chrono::duration_cast<std::chrono::nanoseconds>(
                                            time - std::chrono::floor<std::chrono::seconds>(time))
                                            .count())) {}

  // Rounds down to `Duration`. Requires an instant that such a sys_time can hold.
  template <typename Duration = std::chrono::nanoseconds>
  [[nodiscard]] constexpr std::chrono::sys_time<Duration> toSysTime() const {
    return std::chrono::floor<Duration>(std::chrono::sys_seconds{std::chrono::seconds{seconds}}) +
           std::chrono::floor<Duration>(std::chrono::nanoseconds{nanos});
  }

  // "2024-03-01 10:20:30.000", with nine decimals if three do not hold the value.
  [[nodiscard]] std::string toString() const;

  friend constexpr auto operator<=>(const Timestamp&, const Timestamp&) = default;
};

BENNU_API std::ostream& operator<<(std::ostream& out, const Timestamp& value);

}  // namespace bennu
