#include "base/types/datetime_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <chrono>
#include <cmath>
#include <span>
#include <vector>

#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/date_names.h"
#include "base/types/postgres_zones.h"

namespace bennu::postgres {
namespace {

using namespace calendar;

// Returns the position from 1 of the name that `word` spells or abbreviates, or 0.
int positionOfName(std::span<const std::string_view> names, std::string_view word) {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) {
    return word.size() >= 3 && absl::StartsWithIgnoreCase(name, word);
  });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

// The fields of a date, a time or both, which may come in nearly any order.
class DateTimeFields {
 public:
  DateTimeFields(std::string_view text, std::string_view kind, const TimeZone& sessionZone)
      : whole_(text), rest_(text::trimWhitespace(text)), kind_(kind), zone_(sessionZone) {
    if (text::equalsIgnoringCase(rest_, "infinity") ||
        text::equalsIgnoringCase(rest_, "-infinity")) {
      infinity_ = infinity(rest_.front() != '-');
      return;
    }
    while (rest_ = text::trimLeft(rest_, " ,\t"), !rest_.empty()) {
      if (absl::ascii_isdigit(rest_.front())) {
        readNumber();
      } else {
        rest_.front() == '+' || rest_.front() == '-' ? readOffset() : readWord();
      }
    }
  }

  [[nodiscard]] const std::optional<Timestamp>& asInfinity() const { return infinity_; }

  [[nodiscard]] std::int64_t days() const {
    if (namedDay_) return *namedDay_;
    if (!hasDate()) refuse();
    const bool isYearFirst = numbers_.front().size() > 2;
    const std::string_view year = isYearFirst ? numbers_.front() : numbers_.back();
    const std::span others = std::span(numbers_).subspan(isYearFirst ? 1 : 0, numbers_.size() - 1);
    CivilDate date{valueOf(year), month_ != 0 ? month_ : valueOf(others.front()),
                   valueOf(others.back())};
    if (year.size() <= 2 && !isBeforeChrist_) date.year += date.year < 70 ? 2000 : 1900;
    if (date.year == 0) refuseRange();
    if (isBeforeChrist_) date.year = 1 - date.year;
    if (date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > daysInMonth(date.year, date.month) || date.year < -4713 || date.year > 5'874'897)
      refuseRange();
    return daysFromCivil(date);
  }

  [[nodiscard]] std::int64_t timeOfDay() const {
    if (!micros_) refuse();
    return *micros_;
  }

  [[nodiscard]] Timestamp local() const {
    return infinity_ ? *infinity_ : fromMicros(Int128{days()} * microsPerDay + micros_.value_or(0));
  }

  [[nodiscard]] Timestamp instant() const {
    const Timestamp time = local();
    return offset_ ? Timestamp(time.seconds - *offset_, time.nanos) : zone_.toInstant(time);
  }

 private:
  [[noreturn]] void refuse() const {
    failAs(states::invalidDatetimeFormat, {}, ErrorCode::IllegalData, "'{}' is not a {}.",
           text::excerpt(whole_), kind_);
  }

  [[noreturn]] void refuseRange() const {
    failAs(states::datetimeFieldOverflow, {}, ErrorCode::IllegalData,
           "A field of the {} '{}' is out of range.", kind_, text::excerpt(whole_));
  }

  [[nodiscard]] bool hasDate() const {
    return namedDay_ || numbers_.size() + (month_ != 0 ? 1 : 0) == 3;
  }

  [[nodiscard]] int valueOf(std::string_view digits) const {
    int value = 0;
    if (digits.empty()) refuse();
    if (!absl::SimpleAtoi(digits, &value)) refuseRange();
    return value;
  }

  bool skip(std::string_view choices) {
    const bool isFound = !rest_.empty() && absl::StrContains(choices, rest_.front());
    if (isFound) rest_.remove_prefix(1);
    return isFound;
  }

  std::string_view takeDigits() {
    return takeBytes(rest_, std::min(rest_.find_first_not_of("0123456789"), rest_.size()));
  }

  void setTime(std::int64_t hours, std::int64_t minutes, std::int64_t seconds) {
    if (micros_) refuse();
    micros_ = hours * microsPerHour + minutes * microsPerMinute + seconds * microsPerSecond;
    if (skip("."))
      *micros_ +=
          std::llrint(std::stod("0." + std::string(takeDigits().substr(0, 18))) * microsPerSecond);
    if (minutes > 59 || seconds > 60 || *micros_ > microsPerDay) refuseRange();
  }

  void readNumber() {
    const std::string_view digits = takeDigits();
    const std::size_t size = digits.size();
    if (skip(":")) {
      const int minutes = valueOf(takeDigits());
      return setTime(valueOf(digits), minutes, skip(":") ? valueOf(takeDigits()) : 0);
    }
    const bool isPacked = numbers_.empty() && month_ == 0 && !rest_.starts_with('-');
    if ((hasDate() || (isPacked && kind_ == "time")) && (size == 4 || size == 6))
      return setTime(valueOf(digits.substr(0, 2)), valueOf(digits.substr(2, 2)),
                     size == 6 ? valueOf(digits.substr(4)) : 0);
    if (hasDate()) refuse();
    if (isPacked && (size == 6 || size == 8)) {
      numbers_ = {digits.substr(0, size - 4), digits.substr(size - 4, 2), digits.substr(size - 2)};
      if (size == 6) std::ranges::rotate(numbers_, numbers_.begin() + 1);
      return;
    }
    numbers_.push_back(digits);
    if (!hasDate()) skip("-/.");
  }

  void readOffset() {
    const int direction = takeBytes(rest_, 1) == "-" ? -1 : 1;
    const std::string_view digits = takeDigits();
    int hours = valueOf(digits);
    int minutes = skip(":") ? valueOf(takeDigits()) : 0;
    const int seconds = skip(":") ? valueOf(takeDigits()) : 0;
    if (digits.size() > 2) minutes = std::exchange(hours, hours / 100) % 100;
    if (offset_) refuse();
    if (hours > 15 || minutes > 59 || seconds > 59) refuseRange();
    offset_ = direction * (hours * 3600 + minutes * 60 + seconds);
  }

  bool readNamedDay(std::string_view word) {
    constexpr auto words =
        std::to_array<std::string_view>({"yesterday", "today", "tomorrow", "now", "epoch"});
    const auto* found = std::ranges::find(words, word);
    if (found == words.end()) return false;
    const Timestamp now = zone_.toLocal(std::chrono::system_clock::now());
    namedDay_ = word == "epoch" ? 0 : daysOf(now) + (word == "now" ? 0 : found - words.begin() - 1);
    if (word == "now") micros_ = microsOfDay(now);
    if (word == "epoch") offset_ = 0;
    return true;
  }

  void readWord() {
    const std::string_view start = rest_;
    const std::string word = absl::AsciiStrToLower(
        takeBytes(rest_, std::ranges::find_if_not(rest_, absl::ascii_isalpha) - rest_.begin()));
    if (const int month = positionOfName(monthNames, word);
        month != 0 && month_ == 0 && !hasDate()) {
      month_ = month;
      if (!hasDate()) skip("-/.");
    } else if (word == "am" || word == "pm") {
      constexpr std::int64_t noon = 12 * microsPerHour;
      if (timeOfDay() >= noon + microsPerHour) refuseRange();
      micros_ = timeOfDay() % noon + (word == "pm" ? noon : 0);
    } else if (word == "bc" || word == "ad") {
      isBeforeChrist_ = word == "bc";
    } else if (word == "allballs") {
      micros_ = 0;
    } else if (word != "t" && word != "at" && positionOfName(dayNames, word) == 0 &&
               !readNamedDay(word)) {
      rest_ = start;
      const std::optional<std::string> zone =
          findZone(takeBytes(rest_, std::min(rest_.find(' '), rest_.size())));
      if (!zone) refuse();
      zone_ = TimeZone(*zone);
    }
  }

  std::string_view whole_;
  std::string_view rest_;
  std::string_view kind_;
  TimeZone zone_;
  std::optional<Timestamp> infinity_;
  std::vector<std::string_view> numbers_;  // The numbers of the date, as they were written.
  int month_ = 0;                          // The month, if it was given by name.
  std::optional<std::int64_t> namedDay_;
  std::optional<std::int64_t> micros_;
  std::optional<std::int64_t> offset_;
  bool isBeforeChrist_ = false;
};

// Writes a day, and then `time` before the era.
std::string formatDay(const Timestamp& local, std::string_view time) {
  if (isInfinite(local)) return local.seconds > 0 ? "infinity" : "-infinity";
  const CivilDate date = civilFromDays(daysOf(local));
  return fmt::format("{:04}-{:02}-{:02}{}{}", date.year > 0 ? date.year : 1 - date.year, date.month,
                     date.day, time, date.year > 0 ? "" : " BC");
}

}  // namespace

std::int64_t parseDate(std::string_view text, const TimeZone& zone) {
  const DateTimeFields fields(text, "date", zone);
  return fields.asInfinity() ? startOfDay(*fields.asInfinity()) : fields.days() * millisPerDay;
}

std::int64_t parseTime(std::string_view text, const TimeZone& zone) {
  return DateTimeFields(text, "time", zone).timeOfDay();
}

Timestamp parseLocalTimestamp(std::string_view text, const TimeZone& zone) {
  return DateTimeFields(text, "timestamp", zone).local();
}

Timestamp parseInstant(std::string_view text, const TimeZone& zone) {
  return DateTimeFields(text, "timestamp", zone).instant();
}

std::string formatDate(std::int64_t millis) { return formatDay(fromMillis(millis), ""); }

std::string formatFraction(std::uint64_t micros) {
  if (micros % microsPerSecond == 0) return "";
  return std::string(text::trimRight(fmt::format(".{:06}", micros % microsPerSecond), "0"));
}

std::string formatTime(std::uint64_t micros) {
  return fmt::format("{:02}:{:02}:{:02}{}", micros / microsPerHour, micros / microsPerMinute % 60,
                     micros / microsPerSecond % 60, formatFraction(micros));
}

std::string formatOffset(std::int64_t seconds) {
  const std::int64_t size = std::abs(seconds);
  std::string text = fmt::format("{}{:02}", seconds < 0 ? '-' : '+', size / 3600);
  if (size % 3600 != 0) text += fmt::format(":{:02}", size / 60 % 60);
  if (size % 60 != 0) text += fmt::format(":{:02}", size % 60);
  return text;
}

std::string formatTimestamp(const Timestamp& time, const TimeZone* zone, bool hasNanoseconds) {
  constexpr int nanosPerMicro = 1000;
  if (isInfinite(time)) return formatDay(time, "");
  const Timestamp local = zone ? zone->toLocal(time) : time;
  const std::string clock =
      hasNanoseconds && local.nanos % nanosPerMicro != 0
          ? fmt::format("{}.{:09}", formatTime(microsOfDay({local.seconds, 0})), local.nanos)
          : formatTime(microsOfDay(local));
  return formatDay(local, ' ' + clock + (zone ? formatOffset(local.seconds - time.seconds) : ""));
}

}  // namespace bennu::postgres
