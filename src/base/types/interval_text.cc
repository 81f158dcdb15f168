#include "base/types/interval_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <re2/re2.h>
#include <cmath>
#include <set>

#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/datetime_text.h"
#include "base/types/time_unit.h"

namespace bennu::intervals {
namespace {

using calendar::microsPerDay;
using calendar::microsPerHour;
using calendar::microsPerMinute;
using calendar::microsPerSecond;

// Adds up the amounts in the text of an interval.
class IntervalParser {
 public:
  explicit IntervalParser(std::string_view text)
      : whole_(text), lower_(absl::AsciiStrToLower(text::trimWhitespace(text))), rest_(lower_) {}

  Interval parse() {
    absl::ConsumePrefix(&rest_, "p") ? readIso() : readWords();
    if (used_.empty()) refuse();
    if (months_ != static_cast<std::int32_t>(months_) ||
        days_ != static_cast<std::int32_t>(days_) || micros_ != static_cast<std::int64_t>(micros_))
      refuseRange();
    return make(months_, days_, micros_);
  }

 private:
  [[noreturn]] void refuse() const {
    failAs(states::invalidDatetimeFormat, {}, ErrorCode::IllegalData,
           "'{}' is not an interval, such as '1 day 02:30'.", text::excerpt(whole_));
  }

  [[noreturn]] void refuseRange() const {
    failAs(states::intervalFieldOverflow, {}, ErrorCode::IllegalData,
           "A field of the interval '{}' is out of range.", text::excerpt(whole_));
  }

  void add(const std::string& sign, const std::string& digits, TimeUnit unit) {
    constexpr std::size_t maxDigits = 19;
    if (!used_.insert(unit).second) refuse();
    const std::size_t point = std::min(digits.find('.'), digits.size());
    if (point > maxDigits) refuseRange();
    const int direction = sign == "-" ? -1 : 1;
    const Int128 whole = direction * Int128{std::stoull('0' + digits.substr(0, point))};
    const double fraction = direction * std::stod('0' + digits.substr(point, maxDigits));
    const Interval one = intervalOf(unit);
    months_ += whole * one.months;
    days_ += whole * one.days;
    micros_ +=
        whole * one.microseconds + std::llrint(fraction * static_cast<double>(one.microseconds));
    if (unit > TimeUnit::Month) {
      months_ += std::llrint(fraction * one.months);
      return;
    }
    const double days = fraction * static_cast<double>(one.months * daysPerMonth + one.days);
    days_ += static_cast<std::int64_t>(days);
    micros_ += std::llrint((days - std::trunc(days)) * microsPerDay);
  }

  bool readClock() {
    static const LazyRE2 clock = {R"(([+-]?)\s*(\d+):(\d+)(?::(\d+(?:\.\d*)?)|(\.\d*))?)"};
    std::string sign;
    std::string hours;
    std::string minutes;
    std::string seconds;
    std::string fraction;
    if (!RE2::Consume(&rest_, *clock, &sign, &hours, &minutes, &seconds, &fraction)) return false;
    // Two fields with a fraction are minutes and seconds.
    if (!fraction.empty()) {
      seconds = minutes + fraction;
      minutes = hours;
      hours = "0";
    }
    if (std::strtod(minutes.c_str(), nullptr) >= 60 ||
        std::strtod(seconds.substr(0, seconds.find('.')).c_str(), nullptr) > 60)
      refuseRange();
    add(sign, hours, TimeUnit::Hour);
    add(sign, minutes, TimeUnit::Minute);
    add(sign, seconds, TimeUnit::Second);
    return true;
  }

  void readAmount() {
    static const LazyRE2 yearsAndMonths = {R"(([+-]?)(\d+)-(\d+))"};
    static const LazyRE2 amount = {R"(([+-]?)\s*(\d+\.?\d*|\.\d+)\s*([a-z]*))"};
    std::string sign;
    std::string digits;
    std::string word;
    if (RE2::Consume(&rest_, *yearsAndMonths, &sign, &digits, &word)) {
      if (std::strtod(word.c_str(), nullptr) >= 12) refuseRange();
      add(sign, digits, TimeUnit::Year);
      return add(sign, word, TimeUnit::Month);
    }
    if (!RE2::Consume(&rest_, *amount, &sign, &digits, &word)) refuse();
    // A bare number counts days before a time, and seconds at the end.
    std::optional<TimeUnit> unit = findTimeUnit(word);
    if (word.empty()) unit = rest_.empty() ? TimeUnit::Second : TimeUnit::Day;
    if (!unit || unit == TimeUnit::Quarter) refuse();
    add(sign, digits, *unit);
  }

  void readWords() {
    absl::ConsumePrefix(&rest_, "@");
    const bool isAgo = absl::ConsumeSuffix(&rest_, " ago");
    constexpr std::string_view separators = " ,\t";
    rest_ = text::trimLeft(rest_, separators);
    while (!rest_.empty()) {
      if (!readClock()) readAmount();
      rest_ = text::trimLeft(rest_, separators);
    }
    if (!isAgo) return;
    for (Int128* part : {&months_, &days_, &micros_}) *part = -*part;
  }

  void readIso() {
    static const LazyRE2 amount = {R"(([+-]?)(\d+\.?\d*|\.\d+)([a-z]))"};
    std::string sign;
    std::string digits;
    std::string letter;
    for (bool isTime = false; !rest_.empty();) {
      isTime |= absl::ConsumePrefix(&rest_, "t");
      if (!RE2::Consume(&rest_, *amount, &sign, &digits, &letter)) refuse();
      const std::optional<TimeUnit> unit =
          letter == "m" && !isTime ? TimeUnit::Month : findTimeUnit(letter);
      if (!unit || isTime != (*unit < TimeUnit::Day) || *unit > TimeUnit::Year) refuse();
      add(sign, digits, *unit);
    }
  }

  std::string_view whole_;
  std::string lower_;
  std::string_view rest_;
  std::set<TimeUnit> used_;
  Int128 months_ = 0;
  Int128 days_ = 0;
  Int128 micros_ = 0;
};

std::uint64_t magnitudeOf(std::int64_t value) {
  return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

}  // namespace

Interval parse(std::string_view text) { return IntervalParser(text).parse(); }

std::string format(const Interval& interval) {
  std::string text;
  // A positive part shows its sign if the part before it is negative.
  bool followsNegative = false;
  const auto addSign = [&](std::int64_t value) {
    if (!text.empty()) text += ' ';
    if (value < 0 || followsNegative) text += value < 0 ? '-' : '+';
    followsNegative = value < 0;
  };
  for (const auto& [count, unit] :
       {std::pair(interval.months / 12, "year"), std::pair(interval.months % 12, "mon"),
        std::pair(interval.days, "day")}) {
    if (count == 0) continue;
    addSign(count);
    text += fmt::format("{} {}{}", magnitudeOf(count), unit, count == 1 ? "" : "s");
  }
  if (interval.microseconds == 0 && !text.empty()) return text;
  addSign(interval.microseconds);
  return text + postgres::formatTime(magnitudeOf(interval.microseconds));
}

std::string formatIso(const Interval& interval) {
  if (interval == Interval()) return "PT0S";
  const auto part = [](std::int64_t count, char unit) {
    return count == 0 ? "" : fmt::format("{}{}", count, unit);
  };
  std::string text = 'P' + part(interval.months / 12, 'Y') + part(interval.months % 12, 'M') +
                     part(interval.days, 'D');
  const std::int64_t micros = interval.microseconds;
  if (micros != 0)
    text += 'T' + part(micros / microsPerHour, 'H') + part(micros / microsPerMinute % 60, 'M');
  if (const std::uint64_t rest = magnitudeOf(micros % microsPerMinute); rest != 0)
    text += fmt::format("{}{}{}S", micros < 0 ? "-" : "", rest / microsPerSecond,
                        postgres::formatFraction(rest));
  return text;
}

}  // namespace bennu::intervals
