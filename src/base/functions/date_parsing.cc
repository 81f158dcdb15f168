// Parses a date with a DatePattern. Parsing is strict: it must consume the whole text, and the text
// must name a time that exists.
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <map>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/functions/date_fields.h"
#include "base/functions/date_pattern.h"
#include "base/types/calendar.h"
#include "base/types/date_names.h"
#include "base/types/decimal_math.h"
#include "base/types/time_zone.h"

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
    if (letter == 'S')
      *value *= static_cast<int64_t>(decimal::powersOfTen[9 - (before - rest.size())]);
    const std::size_t alias = Text("LEzX").find(letter);
    return fields_.try_emplace(alias == Text::npos ? letter : Text("MuZZ")[alias], *value)
               .first->second == *value;
  }

  // Returns nullopt if a field is out of range, or if the fields contradict one another.
  [[nodiscard]] std::optional<Timestamp> toInstant(const TimeZone& zone) {
    const int64_t seconds =
        ((readDays() * 24 + readHour()) * 60 + get('m', 0, 59)) * 60 + get('s', 0, 59);
    Timestamp time(seconds, static_cast<std::int32_t>(get('S', 0, calendar::nanosPerSecond - 1)));
    if (!isSound_ || !agreeWith(DateFields(time))) return std::nullopt;
    const int64_t offset = has('Z') ? fields_['Z'] : zone.offsetAtLocal(calendar::toMillis(time));
    time.seconds -= offset / calendar::millisPerSecond;
    return time;
  }

 private:
  [[nodiscard]] bool has(char letter) const { return fields_.contains(letter); }

  [[nodiscard]] bool isByWeek() const { return has('w') && !has('d') && !has('D'); }

  // Only some of the fields decide the time. This checks the others against it.
  [[nodiscard]] bool agreeWith(const DateFields& time) const {
    const bool hasYear = has('y') || has('Y');
    const bool hasDay = isByWeek() || has('D') || (has('d') && has('M'));
    return std::ranges::all_of(fields_, [&](const auto& field) {
      const auto [letter, value] = field;
      if (letter == 'u' || letter == 'w')
        return !hasYear || !hasDay || value == time.valueOf(letter);
      // With a week and no Y, y stands for the year of the week.
      if (letter == 'y' && (value == 0 || (isByWeek() && !has('Y')))) return true;
      return letter == 'Z' || value == time.valueOf(letter);
    });
  }

  // Returns a field, or `least` if it is missing. A value out of range invalidates the date.
  int64_t get(char letter, int64_t least, int64_t most) {
    const int64_t value = fields_.contains(letter) ? fields_[letter] : least;
    isSound_ &= value >= least && value <= most;
    return std::clamp(value, least, most);
  }

  int64_t readHour() {
    if (has('H')) return get('H', 0, 23);
    if (has('k')) return get('k', 1, 24) % 24;
    return (has('h') ? get('h', 1, 12) % 12 : get('K', 0, 11)) + (get('a', 1, 2) - 1) * 12;
  }

  int64_t readDays() {
    constexpr int64_t lastYear = 999'999;

    const char yearLetter = !has('y') || (isByWeek() && has('Y')) ? 'Y' : 'y';
    int64_t year = has(yearLetter) ? get(yearLetter, 0, lastYear) : 1970;
    if (get('G', 1, 2) == 2) year = 1 - year;
    const int64_t newYear = calendar::daysFromCivil({year, 1, 1});

    if (has('D')) return newYear + get('D', 1, 337 + calendar::daysInMonth(year, 2)) - 1;
    if (isByWeek()) {
      const int64_t firstMonday = newYear + 3 - calendar::weekdayOf(newYear + 3);
      const int64_t monday = firstMonday + (get('w', 1, 53) - 1) * 7;
      isSound_ &= calendar::isoWeekOf(monday).year == year;
      return monday + get('u', 1, 7) - 1;
    }
    const auto month = static_cast<int>(get('M', 1, 12));
    return calendar::daysFromCivil({year, month, 1}) +
           get('d', 1, calendar::daysInMonth(year, month)) - 1;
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

  const std::optional<Timestamp> instant =
      fits && rest.empty() ? reading.toInstant(zone) : std::nullopt;
  if (!instant) {
    fail(ErrorCode::IllegalData, "'{}' is not a date in the pattern '{}'.", text::excerpt(text),
         text::excerpt(pattern_));
  }
  return *instant;
}

}  // namespace bennu
