#pragma once

#include <cstdint>

namespace bennu {

// The value of an INTERVAL. It has three parts, because months differ in their number of days, and
// days in their number of hours.
struct Interval {
  std::int32_t months = 0;
  std::int32_t days = 0;
  std::int64_t microseconds = 0;

  // Compares each part. Unlike in SQL, one day differs from 24 hours.
  bool operator==(const Interval&) const = default;
};

}  // namespace bennu
