#include "base/functions/date_pattern.h"

#include <fmt/format.h>

#include <array>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/functions/date_names.h"
#include "base/types/calendar.h"

namespace bennu {
namespace {

using calendar::floorDivide;
using std::int64_t;

constexpr std::string_view letters = "GyYMLwdDEuaHkKhmsSzZX";

struct Moment {
  explicit Moment(int64_t millis)
      : days(floorDivide(millis, calendar::millisPerDay)),
        millisOfDay((millis % calendar::millisPerDay + calendar::millisPerDay) %
                    calendar::millisPerDay),
        date(calendar::civilFromDays(days)) {}

  [[nodiscard]] int64_t weekday() const { return calendar::weekdayOf(days); }
  [[nodiscard]] int64_t hour() const { return millisOfDay / calendar::millisPerHour; }

  int64_t days;
  int64_t millisOfDay;
  calendar::CivilDate date;
};

int64_t yearOfEra(int64_t year, std::size_t digits) {
  const int64_t parameterText = year > 0 ? year : 1 - year;
  return digits == 2 ? parameterText % 100 : parameterText;
}

int64_t numberOf(char letter, std::size_t count, const Moment& at) {
  switch (letter) {
    case 'y': return yearOfEra(at.date.year, count);
    case 'Y': return yearOfEra(calendar::isoWeekOf(at.days).year, count);
    case 'M':
    case 'L': return at.date.month;
    case 'w': return calendar::isoWeekOf(at.days).week;
    case 'd': return at.date.day;
    case 'D': return at.days - calendar::daysFromCivil({at.date.year, 1, 1}) + 1;
    case 'u': return at.weekday() + 1;
    case 'H': return at.hour();
    case 'k': return (at.hour() + 23) % 24 + 1;
    case 'K': return at.hour() % 12;
    case 'h': return (at.hour() + 11) % 12 + 1;
    case 'm': return at.millisOfDay / calendar::millisPerMinute % 60;
    case 's': return at.millisOfDay / calendar::millisPerSecond % 60;
    default: return at.millisOfDay % calendar::millisPerSecond;
  }
}

// Returns the text of a field, or an empty string if the field is numeric.
std::string_view wordOf(char letter, std::size_t count, const Moment& at) {
  const std::size_t length = count >= 4 ? std::string_view::npos : 3;
  switch (letter) {
    case 'G': return at.date.year > 0 ? "AD" : "BC";
    case 'M':
    case 'L': return count >= 3 ? monthNames.at(at.date.month - 1).substr(0, length) : "";
    case 'E': return dayNames.at(at.weekday()).substr(0, length);
    case 'a': return at.hour() < 12 ? "AM" : "PM";
    case 'z': return count >= 4 ? "Greenwich Mean Time" : "GMT";
    case 'Z': return "+0000";
    case 'X': return "Z";
    default: return "";
  }
}

bool isLetter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

}  // namespace

DatePattern::DatePattern(std::string_view pattern) : pattern_(pattern) {
  bool isQuoted = false;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char character = pattern[i];
    if (pattern.substr(i).starts_with("''")) {
      addText(pattern.substr(i++, 1));
    } else if (character == '\'') {
      isQuoted = !isQuoted;
    } else if (isQuoted || !isLetter(character)) {
      addText(pattern.substr(i, 1));
    } else if (letters.find(character) == std::string_view::npos) {
      fail(ErrorCode::IllegalData,
           "The letter {} means nothing in the date pattern '{}'. Text goes in quotes.", character,
           text::excerpt(pattern));
    } else {
      if (i == 0 || pattern[i - 1] != character) fields_.push_back({character});
      ++fields_.back().count;
    }
  }
  if (isQuoted) {
    fail(ErrorCode::IllegalData, "The date pattern '{}' has a quote that is not closed.",
         text::excerpt(pattern));
  }
}

void DatePattern::addText(std::string_view text) {
  if (fields_.empty() || fields_.back().count > 0) fields_.emplace_back();
  fields_.back().text += text;
}

std::string DatePattern::format(const Timestamp& instant) const {
  const Moment at(calendar::toMillis(instant));
  std::string parameterText;
  for (const auto& [letter, count, text] : fields_) {
    const std::string_view word = count == 0 ? text : wordOf(letter, count, at);
    if (word.empty()) {
      fmt::format_to(std::back_inserter(parameterText), "{:0{}}", numberOf(letter, count, at),
                     count);
    }
    parameterText += word;
  }
  return parameterText;
}

}  // namespace bennu
