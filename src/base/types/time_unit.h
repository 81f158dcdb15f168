#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <bennu/interval.h>

namespace bennu {

// The units of intervals, from the shortest to the longest.
enum class TimeUnit : std::uint8_t {
  Microsecond,
  Millisecond,
  Second,
  Minute,
  Hour,
  Day,
  Week,
  Month,
  Quarter,
  Year,
  Decade,
  Century,
  Millennium
};

// Looks a unit up by any of its names, such as "hours" or "h", in any case.
[[nodiscard]] std::optional<TimeUnit> findTimeUnit(std::string_view name);

// Returns one of the unit. Exactly one part of the result is not zero.
[[nodiscard]] Interval intervalOf(TimeUnit unit);

}  // namespace bennu
