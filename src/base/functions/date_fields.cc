#include "base/functions/date_fields.h"

namespace bennu {
namespace {

using calendar::secondsPerDay;

std::int64_t yearOfEra(std::int64_t year) { return year > 0 ? year : 1 - year; }

}  // namespace

DateFields::DateFields(const Timestamp& time)
    : days(calendar::floorDivide(time.seconds, secondsPerDay)),
      secondOfDay(time.seconds - days * secondsPerDay),
      nanos(time.nanos),
      date(calendar::civilFromDays(days)) {}

std::int64_t DateFields::valueOf(char letter) const {
  const std::int64_t hour = secondOfDay / 3600;
  switch (letter) {
    case 'G': return date.year > 0 ? 1 : 2;
    case 'y': return yearOfEra(date.year);
    case 'Y': return yearOfEra(calendar::isoWeekOf(days).year);
    case 'M':
    case 'L': return date.month;
    case 'w': return calendar::isoWeekOf(days).week;
    case 'd': return date.day;
    case 'D': return days - calendar::daysFromCivil({date.year, 1, 1}) + 1;
    case 'E':
    case 'u': return calendar::weekdayOf(days) + 1;
    case 'a': return hour / 12 + 1;
    case 'H': return hour;
    case 'k': return (hour + 23) % 24 + 1;
    case 'K': return hour % 12;
    case 'h': return (hour + 11) % 12 + 1;
    case 'm': return secondOfDay / 60 % 60;
    case 's': return secondOfDay % 60;
    default: return nanos;
  }
}

}  // namespace bennu
