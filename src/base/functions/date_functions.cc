#include <algorithm>
#include <array>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/functions/fast_paths.h"
#include "base/functions/operator_names.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using calendar::floorDivide;
using calendar::millisPerDay;
using decimal::Rounding;
using std::int32_t;
using std::int64_t;

int64_t millisOf(Date date) { return date.time_since_epoch().count(); }
int64_t millisOf(const Timestamp& instant) { return calendar::toMillis(instant); }
Date dateOf(int64_t millis) { return Date(std::chrono::milliseconds(millis)); }

int64_t nanosPastMilli(Date /*date*/) { return 0; }
int64_t nanosPastMilli(const Timestamp& instant) { return instant.nanos % calendar::nanosPerMilli; }

// Returns millis % length. The common lengths are special cases, because division by a constant
// compiles to a multiplication, which is many times faster.
int64_t remainderOf(int64_t millis, int64_t length) {
  switch (length) {
    case millisPerDay: return millis % millisPerDay;
    case calendar::millisPerHour: return millis % calendar::millisPerHour;
    case calendar::millisPerMinute: return millis % calendar::millisPerMinute;
    default: return millis % length;
  }
}

// A unit, such as DAY or MONTH, to which dates are rounded.
class DateUnit : public ParsedFromText {
 public:
  struct Period {
    Int128 start;
    Int128 end;
  };

  explicit DateUnit(std::string_view name) {
    const auto* found = std::ranges::find_if(
        units, [&](const Unit& unit) { return text::equalsIgnoringCase(unit.name, name); });
    if (found == units.end()) {
      fail(ErrorCode::IllegalData,
           "'{}' is not a unit: use MILLISECOND, SECOND, MINUTE, HOUR, DAY, WEEK, MONTH, QUARTER "
           "or YEAR.",
           text::excerpt(name));
    }
    unit_ = *found;
  }

  // Returns the period of `steps` units that contains the instant `millis`.
  [[nodiscard]] Period periodAround(int64_t millis, int64_t steps) const {
    if (steps < 1 || steps > INT32_MAX) {
      fail(ErrorCode::ArgumentOutOfRange, "A date cannot be rounded in steps of {}.", steps);
    }
    if (unit_.months > 0) {
      const calendar::CivilDate date = calendar::civilFromDays(floorDivide(millis, millisPerDay));
      const int64_t months = unit_.months * steps;
      const int64_t first = floorDivide((date.year - 1970) * 12 + date.month - 1, months) * months;
      return {startOfMonth(first), startOfMonth(first + months)};
    }
    const int64_t length = unit_.millis * steps;
    int64_t past = remainderOf(millis, length) - unit_.origin;
    while (past < 0) past += length;
    return {Int128{millis} - past, Int128{millis} - past + length};
  }

 private:
  struct Unit {
    std::string_view name;
    int64_t millis = 0;
    int64_t origin = 0;
    int64_t months = 0;
  };

  static const std::array<Unit, 9> units;

  static Int128 startOfMonth(int64_t monthsSince1970) {
    const auto years = floorDivide<int64_t>(monthsSince1970, 12);
    const auto month = static_cast<int>(monthsSince1970 - years * 12) + 1;
    return Int128{calendar::daysFromCivil({1970 + years, month, 1})} * millisPerDay;
  }

  Unit unit_;
};

constexpr int64_t firstMonday = 4 * millisPerDay;

const std::array<DateUnit::Unit, 9> DateUnit::units{{
    {"MILLISECOND", 1},
    {"SECOND", calendar::millisPerSecond},
    {"MINUTE", calendar::millisPerMinute},
    {"HOUR", calendar::millisPerHour},
    {"DAY", millisPerDay},
    {"WEEK", 7 * millisPerDay, firstMonday},
    {.name = "MONTH", .months = 1},
    {.name = "QUARTER", .months = 3},
    {.name = "YEAR", .months = 12},
}};

class DateRounder {
 public:
  explicit DateRounder(Rounding rounding) : rounding_(rounding) {}

  template <typename Instant>
  Date operator()(const Instant& instant, const DateUnit& unit, int64_t steps) const {
    const int64_t millis = millisOf(instant);
    const auto [start, end] = unit.periodAround(millis, steps);
    if (rounding_ == Rounding::Floor) return dateOf(calendar::checkedMillis(start));
    const Int128 nanosIn = (millis - start) * calendar::nanosPerMilli + nanosPastMilli(instant);
    const bool goesUp = rounding_ == Rounding::Ceiling
                            ? nanosIn > 0
                            : 2 * nanosIn >= (end - start) * calendar::nanosPerMilli;
    return dateOf(calendar::checkedMillis(goesUp ? end : start));
  }

 private:
  Rounding rounding_;
};

template <typename Instant>
void addDateRoundingOf(FunctionRegistry& registry, const ScalarInfo& info, DateRounder round) {
  registry.add(asStepFunction(scalar(
      info, [round](Instant instant, const DateUnit& unit) { return round(instant, unit, 1); })));
  registry.add(
      asStepFunction(scalar(info, [round](Instant instant, const DateUnit& unit, int64_t steps) {
        return round(instant, unit, steps);
      })));
}

void addDateRounding(FunctionRegistry& registry, const ScalarInfo& info, Rounding rounding) {
  addDateRoundingOf<Date>(registry, info, DateRounder(rounding));
  addDateRoundingOf<Timestamp>(registry, info, DateRounder(rounding));
}

// Registers a function that extracts a date field. `field` takes milliseconds since 1970.
template <typename Field>
void addField(FunctionRegistry& registry, const ScalarInfo& info, Field field) {
  registry.add(
      scalar(info, [field](Date date) { return static_cast<int32_t>(field(millisOf(date))); }));
  registry.add(scalar(info, [field](const Timestamp& instant) {
    return static_cast<int32_t>(field(millisOf(instant)));
  }));
}

calendar::CivilDate civilOf(int64_t millis) {
  return calendar::civilFromDays(floorDivide(millis, millisPerDay));
}

int64_t millisOfDay(int64_t millis) {
  return (millis % millisPerDay + millisPerDay) % millisPerDay;
}

void addFields(FunctionRegistry& registry) {
  addField(registry, {"YEAR", "The year."}, [](int64_t millis) { return civilOf(millis).year; });
  addField(registry, {"MONTH", "The month, from 1."},
           [](int64_t millis) { return civilOf(millis).month; });
  addField(registry, {"QUARTER", "The quarter of the year, from 1."},
           [](int64_t millis) { return (civilOf(millis).month + 2) / 3; });
  const auto day = [](int64_t millis) { return civilOf(millis).day; };
  addField(registry, {"DAYOFMONTH", "The day of the month, from 1."}, day);
  addField(registry, {"DAY", "The same as DAYOFMONTH."}, day);
  addField(registry, {"DAYOFYEAR", "The day of the year, from 1."}, [](int64_t millis) {
    return floorDivide(millis, millisPerDay) -
           calendar::daysFromCivil({civilOf(millis).year, 1, 1}) + 1;
  });
  addField(registry, {"DAYOFWEEK", "From 1 for Monday to 7 for Sunday."}, [](int64_t millis) {
    return calendar::weekdayOf(floorDivide(millis, millisPerDay)) + 1;
  });
  addField(registry, {"WEEK", "The ISO week of the year."}, [](int64_t millis) {
    return calendar::isoWeekOf(floorDivide(millis, millisPerDay)).week;
  });
  addField(registry, {"HOUR", "The hour, 0 to 23."},
           [](int64_t millis) { return millisOfDay(millis) / calendar::millisPerHour; });
  addField(registry, {"MINUTE", "The minute, 0 to 59."},
           [](int64_t millis) { return millisOfDay(millis) / calendar::millisPerMinute % 60; });
  addField(registry, {"SECOND", "The second, 0 to 59."},
           [](int64_t millis) { return millisOfDay(millis) / calendar::millisPerSecond % 60; });
}

Date moved(Date date, Int128 millis) {
  return dateOf(calendar::checkedMillis(millisOf(date) + millis));
}
Timestamp moved(const Timestamp& instant, Int128 millis) {
  return calendar::fromNanos(calendar::toNanos(instant) + millis * calendar::nanosPerMilli);
}

// Returns the milliseconds from `from` to the same day `months` months later, or to the last day of
// that month if it is too short.
Int128 millisInMonths(int64_t from, int64_t months) {
  const calendar::CivilDate date = civilOf(from);
  constexpr int64_t pastAnyDate = int64_t{1} << 36;
  const int64_t target =
      date.year * 12 + date.month - 1 + std::clamp(months, -pastAnyDate, pastAnyDate);
  const auto year = floorDivide<int64_t>(target, 12);
  const auto month = static_cast<int>(target - year * 12) + 1;
  const int day = std::min(date.day, calendar::daysInMonth(year, month));
  return Int128{calendar::daysFromCivil({year, month, day}) - calendar::daysFromCivil(date)} *
         millisPerDay;
}

template <typename Instant>
void addIntervals(FunctionRegistry& registry) {
  registry.add(scalar({std::string(operators::addMonths),
                       "The same day that many months later, or that month's last."},
                      [](Instant start, int64_t months) {
                        return moved(start, millisInMonths(millisOf(start), months));
                      }));
  registry.add(scalar({std::string(operators::addMillis)},
                      [](Instant start, int64_t millis) { return moved(start, millis); }));
}

Timestamp withDecimals(Date date, int64_t decimals) {
  if (decimals < 0)
    fail(ErrorCode::ArgumentOutOfRange, "A time cannot have {} decimals.", decimals);
  const auto unit = static_cast<int64_t>(decimal::powersOfTen[3 - std::min<int64_t>(decimals, 3)]);
  return calendar::fromMillis(floorDivide(millisOf(date), unit) * unit);
}

DataType timeType(std::span<const DataType> /*arguments*/) { return TypeId::Time; }

}  // namespace

void addDateFunctions(FunctionRegistry& registry) {
  const auto asItIs = [](Date now) { return now; };
  const std::string instant = "The instant at which the statement began.";
  registry.add(scalar({"CURRENT_DATE", instant, Volatility::PerStatement}, asItIs));
  registry.add(scalar({"NOW", instant, Volatility::PerStatement}, asItIs));
  registry.add(scalar({"CURRENT_TIME", instant, Volatility::PerStatement, timeType}, asItIs));

  const ScalarInfo timestamp{"CURRENT_TIMESTAMP",
                             instant + " An argument cuts it to that many decimals of a second.",
                             Volatility::PerStatement};
  registry.add(scalar(timestamp, [](Date now) { return calendar::fromMillis(millisOf(now)); }));
  registry.add(
      scalar(timestamp, [](Date now, int64_t decimals) { return withDecimals(now, decimals); }));
  addIntervals<Date>(registry);
  addIntervals<Timestamp>(registry);

  addDateRounding(registry, {"ROUND", "The nearest start of a unit, such as 'DAY'."},
                  Rounding::HalfAwayFromZero);
  addDateRounding(registry, {"FLOOR", "The start of the unit that holds the date."},
                  Rounding::Floor);
  addDateRounding(registry, {"TRUNC", "The same as FLOOR."}, Rounding::Floor);
  addDateRounding(registry, {"CEIL", "The first start of a unit at or after the date."},
                  Rounding::Ceiling);
  addFields(registry);
}

}  // namespace bennu
