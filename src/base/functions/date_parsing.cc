// Parses a date with a DatePattern. Parsing is strict: it must consume the whole text, and the text
// must name a time that exists.
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <map>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/functions/date_names.h"
#include "base/functions/date_pattern.h"
#include "base/functions/time_zone.h"
#include "base/types/calendar.h"

namespace bennu {
namespace {

using std::int64_t;
using Text = std::string_view;

bool isNumeric(char letter, std::size_t count) {
  if (letter == 'M' || letter == 'L') return count < 3;
  return count > 0 && Text("GEazZX").find(letter) == Text::npos;
}

// Consumes one of `words`, or its three-letter abbreviation, from the front of `rest`. Returns the
// word's position in `words`, counting from 1.
std::optional<int64_t> takeWord(Text& rest, std::span<const Text> words) {
  for (const std::size_t length : {Text::npos, std::size_t{3}}) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const Text word = words[i].substr(0, length);
      if (!absl::StartsWithIgnoreCase(rest, word)) continue;
      rest.remove_prefix(word.size());
      return i + 1;
    }
  }
  return std::nullopt;
}

std::optional<int64_t> takeNumber(Text& rest, std::size_t maxDigits) {
  int64_t number = 0;
  std::size_t digits = 0;
  for (; digits < std::min(maxDigits, rest.size()) && absl::ascii_isdigit(rest[digits]); ++digits) {
    number = number * 10 + (rest[digits] - '0');
  }
  rest.remove_prefix(digits);
  return digits > 0 ? std::optional(number) : std::nullopt;
}

// The date fields that have been parsed so far, keyed by pattern letter.
class ParsedDateFields {
 public:
  // Consumes one field from `rest`, and returns false if the text does not match. `isPacked` means
  // that another numeric field follows with no separator.
  bool take(Text& rest, char letter, std::size_t count, bool isPacked) {
    const std::size_t before = rest.size();
    std::optional<int64_t> value;
    if (isNumeric(letter, count)) {
      value = takeNumber(rest, isPacked ? std::min<std::size_t>(count, 9) : 9);
    } else if (letter == 'M' || letter == 'L' || letter == 'E') {
      value = takeWord(rest, letter == 'E' ? std::span<const Text>(dayNames) : monthNames);
    } else if (letter == 'a' || letter == 'G') {
      value = takeWord(
          rest, letter == 'a' ? std::array<Text, 2>{"AM", "PM"} : std::array<Text, 2>{"AD", "BC"});
    } else {
      value = takeZoneOffset(rest);
    }
    if (!value) return false;

    // A two-digit year lies in 1969 to 2068, as in POSIX, so that the result does not depend on the
    // current date.
    const bool isYear = letter == 'y' || letter == 'Y';
    if (isYear && count <= 2 && before - rest.size() == 2) *value += *value < 69 ? 2000 : 1900;
    const std::size_t alias = Text("LEzX").find(letter);
    fields_[alias == Text::npos ? letter : Text("MuZZ")[alias]] = *value;
    return true;
  }

  [[nodiscard]] std::optional<int64_t> toMillis(const TimeZone& zone) {
    const int64_t hour = readHour();
    const int64_t local = readDays() * calendar::millisPerDay + hour * calendar::millisPerHour +
                          get('m', 0, 59) * calendar::millisPerMinute +
                          get('s', 0, 59) * calendar::millisPerSecond + get('S', 0, 999);
    if (!isSound_) return std::nullopt;
    return local - (fields_.contains('Z') ? fields_['Z'] : zone.offsetAtLocal(local));
  }

 private:
  // Returns a field, or `least` if it is missing. A value out of range invalidates the date.
  int64_t get(char letter, int64_t least, int64_t most) {
    const int64_t value = fields_.contains(letter) ? fields_[letter] : least;
    isSound_ &= value >= least && value <= most;
    return std::clamp(value, least, most);
  }

  int64_t readHour() {
    if (fields_.contains('H')) return get('H', 0, 23);
    if (fields_.contains('k')) return get('k', 1, 24) % 24;
    return (fields_.contains('h') ? get('h', 1, 12) % 12 : get('K', 0, 11)) +
           (get('a', 1, 2) - 1) * 12;
  }

  int64_t readDays() {
    constexpr int64_t lastYear = 999'999;
    const char yearLetter = fields_.contains('y') ? 'y' : 'Y';
    int64_t year = fields_.contains(yearLetter) ? get(yearLetter, 0, lastYear) : 1970;
    if (get('G', 1, 2) == 2) year = 1 - year;
    const int64_t newYear = calendar::daysFromCivil({year, 1, 1});

    if (fields_.contains('D'))
      return newYear + get('D', 1, 337 + calendar::daysInMonth(year, 2)) - 1;
    if (fields_.contains('w') && !fields_.contains('d')) {
      const int64_t firstMonday = newYear + 3 - calendar::weekdayOf(newYear + 3);
      const int64_t monday = firstMonday + (get('w', 1, 53) - 1) * 7;
      isSound_ &= calendar::isoWeekOf(monday).year == year;
      return monday + get('u', 1, 7) - 1;
    }
    const auto month = static_cast<int>(get('M', 1, 12));
    const int64_t days = calendar::daysFromCivil({year, month, 1}) +
                         get('d', 1, calendar::daysInMonth(year, month)) - 1;
    if (fields_.contains('u') && fields_.contains('d') && fields_.contains(yearLetter)) {
      isSound_ &= fields_['u'] == calendar::weekdayOf(days) + 1;
    }
    return days;
  }

  std::map<char, int64_t> fields_;
  bool isSound_ = true;
};

}  // namespace

Timestamp DatePattern::parse(Text text, const TimeZone& zone) const {
  ParsedDateFields reading;
  Text rest = text::trimWhitespace(text);
  bool fits = true;
  for (std::size_t i = 0; fits && i < fields_.size(); ++i) {
    const Field& field = fields_[i];
    if (field.count == 0) {
      fits = absl::ConsumePrefix(&rest, field.text);
      continue;
    }
    const bool isPacked =
        i + 1 < fields_.size() && isNumeric(fields_[i + 1].letter, fields_[i + 1].count);
    fits = reading.take(rest, field.letter, field.count, isPacked);
  }

  const std::optional<int64_t> millis =
      fits && rest.empty() ? reading.toMillis(zone) : std::nullopt;
  if (!millis) {
    fail(ErrorCode::IllegalData, "'{}' is not a date in the pattern '{}'.", text::excerpt(text),
         text::excerpt(pattern_));
  }
  return calendar::fromMillis(*millis);
}

}  // namespace bennu
