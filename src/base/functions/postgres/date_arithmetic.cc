// PostgreSQL's operators on dates, times and intervals, and the functions that make them.
#include <cmath>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/functions/postgres/time_shifts.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_text.h"
#include "base/types/postgres_zones.h"
#include "base/types/time_unit.h"

namespace bennu::postgres {
namespace {

using calendar::microsPerDay;
using Span = const Interval&;
using Instant = const Timestamp&;

[[noreturn]] void failField(Text what) {
  failAs(states::datetimeFieldOverflow, {}, ErrorCode::IllegalData, "{}", what);
}

Timestamp midnightOf(LocalDate date) { return calendar::fromMillis(date.value); }

LocalDate plusDays(LocalDate date, int64_t days) {
  return {calendar::startOfDay(plusMicros(midnightOf(date), Int128{days} * microsPerDay))};
}

LocalTime plusTime(LocalTime time, int64_t micros) {
  return {(time.value + micros % microsPerDay + microsPerDay) % microsPerDay};
}

Interval difference(Instant later, Instant earlier) {
  if (calendar::isInfinite(later) || calendar::isInfinite(earlier))
    failField("An infinite time cannot be subtracted.");
  const Int128 micros = calendar::toMicros(later) - calendar::toMicros(earlier);
  return intervals::make(0, micros / microsPerDay, micros % microsPerDay);
}

// Subtracts field by field. A borrowed month has as many days as the month of the earlier time.
Interval ageOf(Instant later, Instant earlier) {
  if (difference(later, earlier) != Interval() && later < earlier)
    return intervals::negated(ageOf(earlier, later));
  const calendar::CivilDate to = calendar::civilFromDays(calendar::daysOf(later));
  const calendar::CivilDate from = calendar::civilFromDays(calendar::daysOf(earlier));
  int64_t micros = calendar::microsOfDay(later) - calendar::microsOfDay(earlier);
  int64_t days = to.day - from.day;
  int64_t months = (to.year - from.year) * 12 + to.month - from.month;
  for (; micros < 0; --days) micros += microsPerDay;
  for (; days < 0; --months) days += calendar::daysInMonth(from.year, from.month);
  return intervals::make(months, days, micros);
}

void addShifts(FunctionRegistry& registry) {
  using Zone = const SessionZone&;
  define(
      registry, {"+"}, [](Span one, Span other) { return intervals::sum(one, other); },
      [](Zone zone, Instant time, Span span) { return plusInterval(time, span, zone); },
      [](Zone zone, Span span, Instant time) { return plusInterval(time, span, zone); },
      [](LocalTimestamp time, Span span) { return LocalTimestamp{plusInterval(time.value, span)}; },
      [](Span span, LocalTimestamp time) { return LocalTimestamp{plusInterval(time.value, span)}; },
      [](LocalDate date, Span span) {
        return LocalTimestamp{plusInterval(midnightOf(date), span)};
      },
      [](Span span, LocalDate date) {
        return LocalTimestamp{plusInterval(midnightOf(date), span)};
      },
      [](LocalDate date, Int4 days) { return plusDays(date, days.value); },
      [](Int4 days, LocalDate date) { return plusDays(date, days.value); },
      [](LocalDate date, LocalTime time) {
        return LocalTimestamp{plusMicros(midnightOf(date), time.value)};
      },
      [](LocalTime time, LocalDate date) {
        return LocalTimestamp{plusMicros(midnightOf(date), time.value)};
      },
      [](LocalTime time, Span span) { return plusTime(time, span.microseconds); },
      [](Span span, LocalTime time) { return plusTime(time, span.microseconds); });
  define(
      registry, {"-"}, [](Span span) { return intervals::negated(span); },
      [](Span one, Span other) { return intervals::sum(one, intervals::negated(other)); },
      [](Zone zone, Instant time, Span span) {
        return plusInterval(time, intervals::negated(span), zone);
      },
      [](LocalTimestamp time, Span span) {
        return LocalTimestamp{plusInterval(time.value, intervals::negated(span))};
      },
      [](LocalDate date, Span span) {
        return LocalTimestamp{plusInterval(midnightOf(date), intervals::negated(span))};
      },
      [](LocalDate date, Int4 days) { return plusDays(date, -days.value); },
      [](LocalTime time, Span span) { return plusTime(time, -(span.microseconds % microsPerDay)); },
      [](LocalDate later, LocalDate earlier) {
        return difference(midnightOf(later), midnightOf(earlier)).days;
      },
      [](LocalTime later, LocalTime earlier) {
        return Interval{.microseconds = later.value - earlier.value};
      },
      [](LocalTimestamp later, LocalTimestamp earlier) {
        return difference(later.value, earlier.value);
      },
      [](Instant later, Instant earlier) { return difference(later, earlier); });
  define(
      registry, {"*"}, [](Span span, double factor) { return intervals::scaled(span, factor); },
      [](double factor, Span span) { return intervals::scaled(span, factor); });
  define(registry, {"/"}, [](Span span, double divisor) {
    if (divisor == 0) fail(ErrorCode::DivisionByZero, "Division by zero.");
    return intervals::scaled(span, 1, divisor);
  });
  define(
      registry,
      {"AGE",
       "The years, months, days and time from the second time to the first. With one time, from it "
       "to today."},
      [](LocalTimestamp later, LocalTimestamp earlier) {
        return ageOf(later.value, earlier.value);
      },
      [](Zone zone, Instant later, Instant earlier) {
        return ageOf(zone.toLocal(later), zone.toLocal(earlier));
      });
}

// In INTERVAL 'amount' unit, a plain number counts the unit, and anything finer than the unit is
// dropped.
Interval intervalIn(Text amount, Text unitName) {
  const std::optional<TimeUnit> unit = findTimeUnit(unitName);
  if (!unit)
    fail(ErrorCode::Syntax, "Syntax error: {} is not a unit from YEAR to MILLISECOND.",
         text::excerpt(unitName));
  const bool isNumber = decimal::parse(text::trimWhitespace(amount)).has_value();
  const Interval whole =
      intervals::parse(isNumber ? fmt::format("{} {}", amount, unitName) : std::string(amount));
  const Interval one = intervalOf(*unit);
  if (*unit <= TimeUnit::Second) return whole;
  if (one.months > 0) return {whole.months / one.months * one.months};
  return {whole.months, whole.days,
          one.days > 0 ? 0 : whole.microseconds / one.microseconds * one.microseconds};
}

LocalDate dateFrom(int64_t year, int64_t month, int64_t day) {
  const int64_t proleptic = year < 0 ? year + 1 : year;
  if (year == 0 || std::abs(year) > INT32_MAX / 2 || month < 1 || month > 12 || day < 1 ||
      day > calendar::daysInMonth(proleptic, static_cast<int>(month)))
    failField(fmt::format("There is no date {}-{:02}-{:02}.", year, month, day));
  return plusDays(
      {0}, calendar::daysFromCivil({proleptic, static_cast<int>(month), static_cast<int>(day)}));
}

Int128 microsIn(double seconds) {
  if (!(std::abs(seconds) < 1e15)) failField(fmt::format("{} seconds are out of range.", seconds));
  return static_cast<Int128>(std::rint(seconds * calendar::microsPerSecond));
}

LocalTime timeFrom(int64_t hour, int64_t minute, double second) {
  const Int128 micros = Int128{hour} * calendar::microsPerHour +
                        Int128{minute} * calendar::microsPerMinute + microsIn(second);
  if (hour < 0 || minute < 0 || minute > 59 || second < 0 || second > 60 || micros > microsPerDay)
    failField(fmt::format("There is no time {}:{:02}:{:02}.", hour, minute, second));
  return {static_cast<int64_t>(micros)};
}

// A time zone, named as PostgreSQL names it.
struct NamedZone : TimeZone {
  explicit NamedZone(Text name) : TimeZone(zoneNamed(name)) {}
};

void addConstructors(FunctionRegistry& registry) {
  using N = int64_t;
  const auto timestampFrom = [](N year, N month, N day, N hour, N minute, double second) {
    return LocalTimestamp{
        plusMicros(midnightOf(dateFrom(year, month, day)), timeFrom(hour, minute, second).value)};
  };
  define(registry, {"MAKE_DATE", "The date with this year, month and day."},
         [](N year, N month, N day) { return dateFrom(year, month, day); });
  define(registry, {"MAKE_TIME", "The time with this hour, minute and second."},
         [](N hour, N minute, double second) { return timeFrom(hour, minute, second); });
  define(registry, {"MAKE_TIMESTAMP", "MAKE_DATE plus MAKE_TIME."}, timestampFrom);
  define(
      registry,
      {"MAKE_TIMESTAMPTZ", "MAKE_TIMESTAMP in the session's time zone, or in the zone given."},
      [=](const SessionZone& zone, N year, N month, N day, N hour, N minute, double second) {
        return zone.toInstant(timestampFrom(year, month, day, hour, minute, second).value);
      },
      [=](N year, N month, N day, N hour, N minute, double second, Text zone) {
        // Here alone, a bare offset counts eastwards.
        const bool isOffset = zone.starts_with('+') || zone.starts_with('-');
        const std::string name =
            isOffset ? (zone.front() == '+' ? "-" : "+") + std::string(zone.substr(1))
                     : std::string(zone);
        return NamedZone(name).toInstant(
            timestampFrom(year, month, day, hour, minute, second).value);
      });
  define(registry,
         {"MAKE_INTERVAL",
          "The interval of `years`, `months`, `weeks`, `days`, `hours`, `mins` and `secs`, which "
          "can be named: `days => 3`."},
         [](N years, N months, N weeks, N days, N hours, N minutes, double seconds) {
           return intervals::make(Int128{years} * 12 + months, Int128{weeks} * 7 + days,
                                  Int128{hours} * calendar::microsPerHour +
                                      Int128{minutes} * calendar::microsPerMinute +
                                      microsIn(seconds));
         });
  define(registry, {"TO_TIMESTAMP", "The instant that many seconds after 1970."},
         [](double seconds) {
           return std::isinf(seconds) ? calendar::infinity(seconds > 0)
                                      : calendar::fromMicros(microsIn(seconds));
         });
  define(registry, {std::string(operators::interval)},
         [](Text amount, Text unit) { return intervalIn(amount, unit); });
}

// Returns the elements of GENERATE_SERIES, from `start` until one is past `stop`.
template <typename T, typename Advance>
std::string seriesOf(TypeId type, T start, const T& stop, int direction, const Advance& advance) {
  if (direction == 0) failArgument("The step of a series cannot be zero.");
  std::string array;
  for (; direction > 0 ? start <= stop : start >= stop; start = advance(start)) {
    arrays::append(array, DataType::arrayOf(type), Value(start));
    limits::requireValueSize(array.size());
  }
  return array;
}

int signOf(Int128 value) { return (value > 0) - (value < 0); }

void addSeries(FunctionRegistry& registry) {
  define(
      registry, {"~GENERATE_SERIES"},
      [](const Decimal& start, const Decimal& stop, const Decimal& step) {
        return Tagged<TypeId::Decimal, std::string, true>{
            seriesOf(TypeId::Decimal, start, stop, signOf(step.unscaled()),
                     [&](const Decimal& last) { return decimal::add(last, step); })};
      },
      [](const SessionZone& zone, Instant start, Instant stop, Span step) {
        return Tagged<TypeId::Timestamp, std::string, true>{
            seriesOf(TypeId::Timestamp, start, stop, signOf(intervals::lengthOf(step)),
                     [&](Instant last) { return plusInterval(last, step, zone); })};
      },
      [](LocalTimestamp start, LocalTimestamp stop, Span step) {
        return Tagged<TypeId::LocalTimestamp, std::string, true>{seriesOf(
            TypeId::LocalTimestamp, start.value, stop.value, signOf(intervals::lengthOf(step)),
            [&](Instant last) { return plusInterval(last, step); })};
      });
  define(registry, {"~SERIES LENGTH"}, [](int64_t start, int64_t stop, int64_t step) {
    if (step == 0) failArgument("The step of a series cannot be zero.");
    const Int128 distance = Int128{stop} - start;
    return signOf(distance) == -signOf(step)
               ? 0
               : static_cast<int64_t>(std::min<Int128>(distance / step + 1, INT64_MAX));
  });
}

std::int64_t microsOfOffset(Span offset) {
  if (offset.months != 0 || offset.days != 0)
    failArgument("An interval that is a time zone cannot have months or days.");
  return offset.microseconds;
}

}  // namespace

void addDateArithmetic(FunctionRegistry& registry) {
  addShifts(registry);
  addConstructors(registry);
  addSeries(registry);
  define(
      registry,
      {"TIMEZONE",
       "`time AT TIME ZONE zone`: what the zone's clocks show at an instant, or the instant at "
       "which they show a time."},
      [](const NamedZone& zone, Instant time) { return LocalTimestamp{zone.toLocal(time)}; },
      [](const NamedZone& zone, LocalTimestamp time) { return zone.toInstant(time.value); },
      [](Span offset, Instant time) {
        return LocalTimestamp{plusMicros(time, microsOfOffset(offset))};
      },
      [](Span offset, LocalTimestamp time) {
        return plusMicros(time.value, -Int128{microsOfOffset(offset)});
      });
  define(registry, {"JUSTIFY_HOURS", "The interval with each 24 hours as a day."},
         [](Span span) { return intervals::justifyHours(span); });
  define(registry, {"JUSTIFY_DAYS", "The interval with each 30 days as a month."},
         [](Span span) { return intervals::justifyDays(span); });
  define(registry, {"JUSTIFY_INTERVAL", "Both JUSTIFY_HOURS and JUSTIFY_DAYS."},
         [](Span span) { return intervals::justify(span); });
  define(registry, {std::string(operators::orderKey)},
         [](Span span) { return Decimal(intervals::lengthOf(span)); });
  define(registry, {"ISFINITE", "Whether a time is neither infinity nor -infinity."},
         [](Instant time) { return !calendar::isInfinite(time); });
}

}  // namespace bennu::postgres
