// PostgreSQL's functions that take times apart: EXTRACT, DATE_PART, DATE_TRUNC and DATE_BIN.
#include <absl/strings/ascii.h>
#include <array>
#include <cmath>
#include <limits>

#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/functions/postgres/time_shifts.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/postgres_zones.h"
#include "base/types/time_unit.h"

namespace bennu::postgres {
namespace {

using calendar::floorDivide;

constexpr int64_t julianDayOf1970 = 2'440'588;

// The name of a field of a date, a time or an interval.
struct DatePart : ParsedFromText {
  explicit DatePart(Text written)
      : name(absl::AsciiStrToLower(written)), unit(findTimeUnit(written)) {
    constexpr auto others =
        std::to_array<Text>({"epoch", "dow", "isodow", "doy", "isoyear", "julian", "timezone",
                             "timezone_hour", "timezone_minute"});
    if (!unit && std::ranges::count(others, name) == 0)
      failArgument("'{}' is not a unit, such as 'day' or 'epoch'.", text::excerpt(written));
  }

  [[noreturn]] void refuse(Text type) const {
    fail(ErrorCode::NotSupported, "The unit '{}' does not apply to {}.", name, type);
  }
  [[nodiscard]] bool isOfClock() const { return unit && *unit <= TimeUnit::Hour; }

  std::string name;
  std::optional<TimeUnit> unit;
};

Decimal wholeNumber(int64_t value) { return Decimal(value); }

Decimal partOfClock(TimeUnit unit, int64_t micros) {
  const Int128 ofMinute = micros % calendar::microsPerMinute;
  switch (unit) {
    case TimeUnit::Microsecond: return Decimal(ofMinute, 0);
    case TimeUnit::Millisecond: return Decimal(ofMinute, 3);
    case TimeUnit::Second: return Decimal(ofMinute, 6);
    case TimeUnit::Minute: return wholeNumber(micros / calendar::microsPerMinute % 60);
    default: return wholeNumber(micros / calendar::microsPerHour);
  }
}

// There is no year, century or millennium zero.
int64_t periodOf(int64_t year, int64_t length) {
  return year > 0 ? (year + length - 1) / length : -((length - year) / length);
}

int64_t partOfDate(const DatePart& part, int64_t days, Text type) {
  const calendar::CivilDate date = calendar::civilFromDays(days);
  if (part.name == "dow") return (calendar::weekdayOf(days) + 1) % 7;
  if (part.name == "isodow") return calendar::weekdayOf(days) + 1;
  if (part.name == "doy") return days - calendar::daysFromCivil({date.year, 1, 1}) + 1;
  if (part.name == "isoyear") return periodOf(calendar::isoWeekOf(days).year, 1);
  if (part.name == "julian") return days + julianDayOf1970;
  if (part.name == "epoch") return days * calendar::secondsPerDay;
  switch (part.unit.value_or(TimeUnit::Second)) {
    case TimeUnit::Day: return date.day;
    case TimeUnit::Week: return calendar::isoWeekOf(days).week;
    case TimeUnit::Month: return date.month;
    case TimeUnit::Quarter: return (date.month + 2) / 3;
    case TimeUnit::Year: return periodOf(date.year, 1);
    case TimeUnit::Decade: return floorDivide<int64_t>(date.year, 10);
    case TimeUnit::Century: return periodOf(date.year, 100);
    case TimeUnit::Millennium: return periodOf(date.year, 1000);
    default: part.refuse(type);
  }
}

// The parts of an infinite time that only ever grow are infinite, which a DECIMAL cannot be. The
// others are NULL.
bool growsWithTime(const DatePart& part) {
  return part.unit ? *part.unit >= TimeUnit::Year
                   : part.name == "epoch" || part.name == "julian" || part.name == "isoyear";
}

std::optional<Decimal> partOfInfinity(const DatePart& part) {
  if (growsWithTime(part))
    fail(ErrorCode::NotSupported,
         "The {} of an infinite time is infinite, which a numeric cannot be. Use DATE_PART.",
         part.name);
  return std::nullopt;
}

std::optional<Decimal> partOf(const DatePart& part, LocalTimestamp time) {
  if (calendar::isInfinite(time.value)) return partOfInfinity(part);
  if (part.name == "epoch") return Decimal(calendar::toMicros(time.value), 6);
  if (part.isOfClock()) return partOfClock(*part.unit, calendar::microsOfDay(time.value));
  const std::int64_t whole = partOfDate(part, calendar::daysOf(time.value), "a timestamp");
  if (part.name != "julian") return wholeNumber(whole);
  constexpr int scale = 16;
  const Int128 micros = Int128{whole} * calendar::microsPerDay + calendar::microsOfDay(time.value);
  return decimal::withoutTrailingZeros(
      Decimal(micros * decimal::powersOfTen[scale] / calendar::microsPerDay, scale));
}

std::optional<Decimal> partOf(const DatePart& part, const Timestamp& instant,
                              const TimeZone& zone) {
  if (part.name == "epoch" || calendar::isInfinite(instant))
    return partOf(part, LocalTimestamp{instant});
  const Timestamp local = zone.toLocal(instant);
  const int64_t offset = local.seconds - instant.seconds;
  if (part.name == "timezone") return wholeNumber(offset);
  if (part.name == "timezone_hour") return wholeNumber(offset / 3600);
  return part.name == "timezone_minute" ? wholeNumber(offset / 60 % 60)
                                        : partOf(part, LocalTimestamp{local});
}

std::optional<Decimal> partOf(const DatePart& part, LocalDate date) {
  const Timestamp time = calendar::fromMillis(date.value);
  if (calendar::isInfinite(time)) return partOfInfinity(part);
  return wholeNumber(partOfDate(part, calendar::daysOf(time), "a date"));
}

std::optional<Decimal> partOf(const DatePart& part, LocalTime time) {
  if (part.name == "epoch") return Decimal(Int128{time.value}, 6);
  if (!part.isOfClock()) part.refuse("a time");
  return partOfClock(*part.unit, time.value);
}

std::optional<Decimal> partOf(const DatePart& part, const Interval& interval) {
  if (part.name == "epoch") {
    // A year has 365.25 days here, and a month 30.
    const int64_t quarterDays =
        int64_t{1461} * (interval.months / 12) +
        4 * (intervals::daysPerMonth * (interval.months % 12) + interval.days);
    return Decimal(Int128{quarterDays} * (calendar::microsPerDay / 4) + interval.microseconds, 6);
  }
  if (!part.unit || part.unit == TimeUnit::Week) part.refuse("an interval");
  if (part.isOfClock()) return partOfClock(*part.unit, interval.microseconds);
  if (part.unit == TimeUnit::Day) return wholeNumber(interval.days);
  if (part.unit == TimeUnit::Month) return wholeNumber(interval.months % 12);
  return wholeNumber(part.unit == TimeUnit::Quarter
                         ? interval.months % 12 / 3 + 1
                         : interval.months / intervalOf(*part.unit).months);
}

std::optional<double> asDouble(const std::optional<Decimal>& number) {
  return number ? std::optional(number->toDouble()) : std::nullopt;
}

template <typename Extract>
std::optional<double> doublePartOf(const DatePart& part, const Timestamp& time,
                                   const Extract& extract) {
  if (calendar::isInfinite(time) && growsWithTime(part))
    return time.seconds > 0 ? HUGE_VAL : -HUGE_VAL;
  return asDouble(extract());
}

Timestamp truncated(const DatePart& part, const Timestamp& local) {
  if (!part.unit) part.refuse("DATE_TRUNC");
  if (calendar::isInfinite(local)) return local;
  const Interval one = intervalOf(*part.unit);
  int64_t days = calendar::daysOf(local);
  const int64_t micros =
      part.isOfClock() ? calendar::microsOfDay(local) / one.microseconds * one.microseconds : 0;
  if (part.unit == TimeUnit::Week) days -= calendar::weekdayOf(days);
  if (one.months > 0) {
    // Centuries and millennia start with the year 1.
    const int64_t origin = part.unit >= TimeUnit::Century ? 12 : 0;
    const calendar::CivilDate date = calendar::civilFromDays(days);
    const int64_t months =
        floorDivide<int64_t>(date.year * 12 + date.month - 1 - origin, one.months) * one.months +
        origin;
    const auto year = floorDivide<int64_t>(months, 12);
    days = calendar::daysFromCivil({year, static_cast<int>(months - year * 12) + 1, 1});
  }
  return {days * calendar::secondsPerDay + micros / calendar::microsPerSecond,
          static_cast<int32_t>(micros % calendar::microsPerSecond) * calendar::nanosPerMicro};
}

// Within a day the offset stays as it is, so the two halves of a repeated hour stay apart.
Timestamp truncated(const DatePart& part, const Timestamp& instant, const TimeZone& zone) {
  const Timestamp local = zone.toLocal(instant);
  const Timestamp start = truncated(part, local);
  return part.isOfClock() ? Timestamp(start.seconds - local.seconds + instant.seconds, start.nanos)
                          : zone.toInstant(start);
}

Interval truncated(const DatePart& part, const Interval& interval) {
  if (!part.unit || part.unit == TimeUnit::Week) part.refuse("an interval");
  const Interval one = intervalOf(*part.unit);
  if (one.months > 0) return {interval.months / one.months * one.months};
  return {interval.months, interval.days,
          one.days > 0 ? 0 : interval.microseconds / one.microseconds * one.microseconds};
}

Timestamp binOf(const Interval& stride, const Timestamp& time, const Timestamp& origin) {
  if (stride.months != 0)
    fail(ErrorCode::NotSupported, "The stride of DATE_BIN cannot have months or years.");
  const Int128 length = intervals::lengthOf(stride);
  if (length <= 0 || calendar::isInfinite(origin))
    failAs(states::datetimeFieldOverflow, {}, ErrorCode::IllegalData,
           "DATE_BIN needs a positive stride and a finite origin.");
  if (calendar::isInfinite(time)) return time;
  return plusMicros(
      origin, floorDivide(calendar::toMicros(time) - calendar::toMicros(origin), length) * length);
}

}  // namespace

void addDateParts(FunctionRegistry& registry) {
  using Part = const DatePart&;
  const ScalarInfo extract{"EXTRACT",
                           "`EXTRACT(unit FROM time)`: a field such as `year`, `dow` or `epoch`."};
  define(
      registry, extract,
      [](const SessionZone& zone, Part part, const Timestamp& time) {
        return partOf(part, time, zone);
      },
      [](Part part, LocalTimestamp time) { return partOf(part, time); },
      [](Part part, LocalTime time) { return partOf(part, time); },
      [](Part part, const Interval& interval) { return partOf(part, interval); },
      [](Part part, LocalDate date) { return partOf(part, date); });
  const auto ofLocal = [](Part part, LocalTimestamp time) {
    return doublePartOf(part, time.value, [&] { return partOf(part, time); });
  };
  define(
      registry, {"DATE_PART", "EXTRACT, as a DOUBLE."},
      [](const SessionZone& zone, Part part, const Timestamp& time) {
        return doublePartOf(part, time, [&] { return partOf(part, time, zone); });
      },
      ofLocal, [](Part part, LocalTime time) { return asDouble(partOf(part, time)); },
      [](Part part, const Interval& interval) { return asDouble(partOf(part, interval)); },
      [=](Part part, LocalDate date) {
        return ofLocal(part, LocalTimestamp{calendar::fromMillis(date.value)});
      });

  struct GivenZone : TimeZone {
    explicit GivenZone(Text name) : TimeZone(zoneNamed(name)) {}
  };
  define(
      registry,
      {"DATE_TRUNC",
       "The start of the unit that holds a time, in the session's time zone or in the zone given."},
      [](const SessionZone& zone, Part part, const Timestamp& time) {
        return truncated(part, time, zone);
      },
      [](Part part, const Timestamp& time, const GivenZone& zone) {
        return truncated(part, time, zone);
      },
      [](Part part, LocalTimestamp time) { return LocalTimestamp{truncated(part, time.value)}; },
      [](Part part, const Interval& interval) { return truncated(part, interval); });
  define(
      registry, {"DATE_BIN", "The start of the stride that holds a time, counted from an origin."},
      [](const Interval& stride, const Timestamp& time, const Timestamp& origin) {
        return binOf(stride, time, origin);
      },
      [](const Interval& stride, LocalTimestamp time, LocalTimestamp origin) {
        return LocalTimestamp{binOf(stride, time.value, origin.value)};
      });
}

}  // namespace bennu::postgres
