// Adds intervals to times. Infinities stay as they are.
#pragma once

#include "base/types/calendar.h"
#include "base/types/interval_value.h"
#include "base/types/time_zone.h"

namespace bennu::postgres {

[[nodiscard]] inline Timestamp plusMicros(const Timestamp& time, Int128 micros) {
  return calendar::isInfinite(time) ? time
                                    : calendar::fromMicros(calendar::toMicros(time) + micros);
}

[[nodiscard]] inline Timestamp plusInterval(const Timestamp& local, const Interval& interval) {
  return calendar::isInfinite(local)
             ? local
             : plusMicros(intervals::addCalendarParts(local, interval), interval.microseconds);
}

// Months and days are counted on the zone's clocks, so a day may have 23 or 25 hours.
[[nodiscard]] inline Timestamp plusInterval(const Timestamp& instant, const Interval& interval,
                                            const TimeZone& zone) {
  if (calendar::isInfinite(instant) || (interval.months == 0 && interval.days == 0))
    return plusMicros(instant, interval.microseconds);
  return plusMicros(zone.toInstant(intervals::addCalendarParts(zone.toLocal(instant), interval)),
                    interval.microseconds);
}

}  // namespace bennu::postgres
