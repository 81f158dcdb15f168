#include "base/types/calendar.h"

#include <fmt/format.h>

#include <chrono>
#include <ostream>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"

namespace bennu {
namespace calendar {
namespace {

// The calendar repeats every 400 years. Working within one such era extends std::chrono's 16-bit
// years to any year.
constexpr std::int64_t yearsPerEra = 400;
constexpr std::int64_t daysPerEra = 146'097;

std::chrono::year yearWithinEra(std::int64_t year) {
  return std::chrono::year(static_cast<int>(year - floorDivide(year, yearsPerEra) * yearsPerEra));
}

// Reads the fields of a date from left to right, and remembers whether any field was invalid.
class FieldReader {
 public:
  explicit FieldReader(std::string_view text) : text_(text) {}

  bool skip(std::string_view choices) {
    const bool found = !text_.empty() && choices.find(text_.front()) != std::string_view::npos;
    if (found) text_.remove_prefix(1);
    return found;
  }

  int number(std::size_t minDigits, std::size_t maxDigits, int lowest, int highest) {
    int value = 0;
    std::size_t digits = 0;
    for (; digits < maxDigits && atDigit(); ++digits) value = value * 10 + takeDigit();
    if (digits >= minDigits && value >= lowest && value <= highest) return value;
    isValid_ = false;
    return lowest;
  }

  int nanos() {
    isValid_ = isValid_ && atDigit();
    int value = 0;
    for (int position = nanosPerSecond / 10; position > 0 && atDigit(); position /= 10) {
      value += position * takeDigit();
    }
    return value;
  }

  [[nodiscard]] bool atDigit() const {
    return !text_.empty() && text_[0] >= '0' && text_[0] <= '9';
  }
  [[nodiscard]] bool readEverything() const { return isValid_ && text_.empty(); }

 private:
  int takeDigit() { return takeBytes(text_, 1).front() - '0'; }

  std::string_view text_;
  bool isValid_ = true;
};

CivilDate readDate(FieldReader& reader) {
  CivilDate date{.year = reader.number(4, 4, 0, 9999)};
  if (!reader.skip("-")) return date;
  date.month = reader.number(1, 2, 1, 12);
  if (reader.skip("-")) date.day = reader.number(1, 2, 1, daysInMonth(date.year, date.month));
  return date;
}

Timestamp readTimeOfDay(FieldReader& reader) {
  Timestamp time(std::int64_t{reader.number(1, 2, 0, 23)} * 3600, 0);
  if (!reader.skip(":")) return time;
  time.seconds += std::int64_t{reader.number(1, 2, 0, 59)} * 60;
  if (!reader.skip(":")) return time;
  time.seconds += reader.number(1, 2, 0, 59);
  if (reader.skip(".,")) time.nanos = reader.nanos();
  return time;
}

int readSecondsEastOfUtc(FieldReader& reader) {
  reader.skip(" ");
  if (reader.skip("Zz")) return 0;
  const bool isWest = reader.skip("-");
  if (!isWest && !reader.skip("+")) return 0;
  int seconds = reader.number(1, 2, 0, 18) * 3600;
  if (reader.skip(":") || reader.atDigit()) seconds += reader.number(2, 2, 0, 59) * 60;
  return isWest ? -seconds : seconds;
}

}  // namespace

std::int64_t checkedMillis(Int128 millis) {
  if (millis != static_cast<std::int64_t>(millis)) {
    fail(ErrorCode::Arithmetic, "The date is too far from 1970 to be represented.");
  }
  return static_cast<std::int64_t>(millis);
}

Timestamp fromNanos(Int128 nanos) {
  const std::int64_t millis = checkedMillis(floorDivide<Int128>(nanos, nanosPerMilli));
  Timestamp instant = fromMillis(millis);
  instant.nanos += static_cast<std::int32_t>(nanos - Int128{millis} * nanosPerMilli);
  return instant;
}

Timestamp fromMicros(Int128 micros) {
  // The range is from 24 November 4714 BC to the end of the year 294276.
  constexpr std::int64_t firstDay = -2'440'588;
  constexpr std::int64_t endDay = 106'762'940;
  if (micros < Int128{firstDay} * microsPerDay || micros >= Int128{endDay} * microsPerDay)
    failAs(states::datetimeFieldOverflow, {}, ErrorCode::Arithmetic,
           "The timestamp is out of range.");
  const auto seconds = floorDivide<Int128>(micros, microsPerSecond);
  return {static_cast<std::int64_t>(seconds),
          static_cast<std::int32_t>(micros - seconds * microsPerSecond) * nanosPerMicro};
}

CivilDate civilFromDays(std::int64_t daysSince1970) {
  const std::int64_t era = floorDivide(daysSince1970, daysPerEra);
  const std::chrono::year_month_day date(
      std::chrono::sys_days(std::chrono::days(daysSince1970 - era * daysPerEra)));
  return {static_cast<int>(date.year()) + era * yearsPerEra,
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

std::int64_t daysFromCivil(const CivilDate& date) {
  const std::chrono::sys_days first = yearWithinEra(date.year) / date.month / 1;
  return floorDivide(date.year, yearsPerEra) * daysPerEra + first.time_since_epoch().count() +
         date.day - 1;
}

int daysInMonth(std::int64_t year, int month) {
  const auto last = yearWithinEra(year) / month / std::chrono::last;
  return static_cast<int>(static_cast<unsigned>(last.day()));
}

std::optional<Timestamp> tryParse(std::string_view text) {
  FieldReader reader(text::trimWhitespace(text));
  const CivilDate date = readDate(reader);
  Timestamp instant;
  if (reader.skip(" Tt")) instant = readTimeOfDay(reader);
  instant.seconds += daysFromCivil(date) * secondsPerDay - readSecondsEastOfUtc(reader);
  return reader.readEverything() ? std::optional(instant) : std::nullopt;
}

Timestamp parse(std::string_view text) {
  if (const std::optional<Timestamp> instant = tryParse(text)) return *instant;
  fail(ErrorCode::IllegalData,
       "'{}' is not a real date in the form yyyy-MM-dd [HH:mm[:ss[.fff]]] [Z or an offset].",
       text::excerpt(text));
}

}  // namespace calendar

std::string Timestamp::toString() const {
  const std::int64_t days = calendar::floorDivide(seconds, calendar::secondsPerDay);
  const std::int64_t second = seconds - days * calendar::secondsPerDay;
  const calendar::CivilDate date = calendar::civilFromDays(days);
  const bool isWholeMillis = nanos % calendar::nanosPerMilli == 0;
  return fmt::format("{:0{}}-{:02}-{:02} {:02}:{:02}:{:02}.{:0{}}", date.year,
                     date.year < 0 ? 5 : 4, date.month, date.day, second / 3600, second / 60 % 60,
                     second % 60, isWholeMillis ? nanos / calendar::nanosPerMilli : nanos,
                     isWholeMillis ? 3 : 9);
}

std::ostream& operator<<(std::ostream& out, const Timestamp& value) {
  return out << value.toString();
}

}  // namespace bennu
