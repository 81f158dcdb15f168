// The part of DateTemplate that reads text.
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <cmath>
#include <map>

#include "base/common/text.h"
#include "base/functions/postgres/date_template.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/calendar.h"
#include "base/types/date_names.h"

namespace bennu::postgres {
namespace {

class TemplateReader {
 public:
  explicit TemplateReader(Text text) : whole_(text), rest_(text) {}

  // `isPacked` says that another number follows at once, so that this one has a fixed width.
  void read(const DateTemplate::Item& item, bool isPacked) {
    if (item.keyword.empty()) return skipLiteral(item.text);
    rest_ = text::trimLeft(rest_);
    if (rest_.empty() || item.keyword == "FX") return;
    item.width > 0 ? readNumber(item, isPacked && !item.isTrimmed) : readWord(item.keyword);
    if (!item.ordinal.empty()) rest_.remove_prefix(std::min<std::size_t>(2, rest_.size()));
  }

  [[nodiscard]] Timestamp finish(const TimeZone& zone) const {
    int64_t hour = field("HH24", 0, 0, 23);
    if (fields_.contains("HH") || fields_.contains("PM")) {
      const int64_t ofClock =
          fields_.contains("HH") ? field("HH", 12, 1, 12) : field("HH24", 12, 1, 12);
      hour = ofClock % 12 + 12 * field("PM", 0, 0, 1);
    }
    const int64_t seconds = hour * 3600 + field("MI", 0, 0, 59) * 60 + field("SS", 0, 0, 59) +
                            field("SSSS", 0, 0, calendar::secondsPerDay - 1);
    const Timestamp local = calendar::fromMicros(
        (Int128{days()} * calendar::secondsPerDay + seconds) * calendar::microsPerSecond +
        field("US", 0, 0, 999'999));
    if (!fields_.contains("TZH")) return zone.toInstant(local);
    return {local.seconds - field("sign", 1, -1, 1) *
                                (field("TZH", 0, 0, 15) * 3600 + field("TZM", 0, 0, 59) * 60),
            local.nanos};
  }

 private:
  [[noreturn]] void refuse(Text state, Text problem) const {
    failAs(state, {}, ErrorCode::IllegalData, "'{}' {}.", text::excerpt(whole_), problem);
  }

  // A space or a separator in the template matches any one separator, or none.
  void skipLiteral(Text literal) {
    const bool isSeparator = absl::ascii_ispunct(literal.front()) || literal == " ";
    if (rest_.empty() || (isSeparator && absl::ascii_isalnum(rest_.front()))) return;
    skippedMinus_ = rest_.starts_with('-');
    rest_.remove_prefix(text::firstCharacters(rest_, 1).size());
  }

  void set(Text name, int64_t value) {
    if (fields_.try_emplace(name, value).first->second != value)
      refuse(states::invalidDatetimeFormat, fmt::format("has two values for {}", name));
  }

  int64_t takeDigits(Text keyword, std::size_t limit, std::size_t& count) {
    count = std::min({rest_.find_first_not_of("0123456789"), rest_.size(), limit});
    int32_t value = 0;
    if (!absl::SimpleAtoi(rest_.substr(0, count), &value))
      refuse(count > 0 ? states::datetimeFieldOverflow : states::invalidDatetimeFormat,
             fmt::format("has no valid number for {}", keyword));
    rest_.remove_prefix(count);
    return value;
  }

  void readNumber(const DateTemplate::Item& item, bool isPacked) {
    const Text keyword = item.keyword;
    if (keyword == "Y,YYY") fail(ErrorCode::NotSupported, "Y,YYY can be written, and not read.");
    std::size_t count = 0;
    const int64_t value = takeDigits(keyword, isPacked ? item.width : SIZE_MAX, count);
    if (keyword == "MS" || keyword == "US" || keyword.starts_with("FF"))
      return set("US", static_cast<int64_t>(static_cast<double>(value) *
                                            std::pow(10, 6 - static_cast<int>(count))));
    if (keyword.starts_with('Y') || keyword.starts_with("IY") || keyword == "I") {
      // A short year is the one that is nearest to 2020.
      const int64_t earlier = value < 100 ? 1900 : 1000;
      const int64_t century = value < 70 || (value >= 100 && value < 520) ? 2000 : earlier;
      return set(keyword.starts_with('Y') ? "YYYY" : "IYYY",
                 item.width < 4 && count < 4 ? century + value : value);
    }
    if (keyword == "CC" || keyword == "W" || keyword == "IDDD")
      fail(ErrorCode::NotSupported, "{} is not supported in a template that reads a date.",
           keyword);
    set(keyword == "HH12" ? "HH" : keyword.substr(0, 4), value);
  }

  template <typename Words>
  int64_t takeOneOf(Text keyword, const Words& words, std::size_t length = Text::npos) {
    for (std::size_t i = 0; i < std::size(words); ++i) {
      const Text word = Text(words[i]).substr(0, length);
      if (!absl::StartsWithIgnoreCase(rest_, word)) continue;
      rest_.remove_prefix(word.size());
      return static_cast<int64_t>(i);
    }
    refuse(states::invalidDatetimeFormat, fmt::format("has no valid word for {}", keyword));
  }

  void readWord(Text keyword) {
    std::size_t count = 0;
    if (keyword.starts_with("MON"))
      return set("MM", takeOneOf(keyword, monthNames, keyword == "MON" ? 3 : Text::npos) + 1);
    if (keyword == "DAY" || keyword == "DY")
      return set("ID", takeOneOf(keyword, dayNames, keyword == "DY" ? 3 : Text::npos) + 1);
    if (keyword == "TZM") return set(keyword, takeDigits(keyword, 2, count));
    if (keyword == "TZH") {
      const bool hasSign = rest_.starts_with('-') || rest_.starts_with('+');
      set("sign", rest_.starts_with('-') || (!hasSign && skippedMinus_) ? -1 : 1);
      if (hasSign) rest_.remove_prefix(1);
      return set(keyword, takeDigits(keyword, 2, count));
    }
    if (keyword == "TZ" || keyword == "OF" || keyword == "RM")
      fail(ErrorCode::NotSupported, "{} is not supported in a template that reads a date.",
           keyword);
    if (keyword.find('M') != Text::npos)
      return set("PM", takeOneOf(keyword, std::array{"AM", "PM", "A.M.", "P.M."}) % 2);
    set("BC", takeOneOf(keyword, std::array{"AD", "BC", "A.D.", "B.C."}) % 2);
  }

  [[nodiscard]] int64_t field(Text name, int64_t usual, int64_t lowest, int64_t highest) const {
    const auto found = fields_.find(name);
    if (found == fields_.end()) return usual;
    if (found->second < lowest || found->second > highest)
      refuse(name.starts_with("HH") && highest == 12 ? states::invalidDatetimeFormat
                                                     : states::datetimeFieldOverflow,
             fmt::format("is out of range for {}", name));
    return found->second;
  }

  [[nodiscard]] int64_t days() const {
    if (fields_.contains("J")) return field("J", 0, 0, INT32_MAX) - 2'440'588;
    if (fields_.contains("IYYY")) {
      const int64_t fourth = calendar::daysFromCivil({field("IYYY", 0, 0, INT32_MAX), 1, 4});
      return fourth - calendar::weekdayOf(fourth) + (field("IW", 1, 1, 53) - 1) * 7 +
             field("ID", 1, 1, 7) - 1;
    }
    const int64_t ofEra = field("YYYY", 0, 0, INT32_MAX);
    const int64_t year = field("BC", 0, 0, 1) == 1 && ofEra > 0 ? 1 - ofEra : ofEra;
    const auto month = static_cast<int>(field("MM", 1, 1, 12));
    const int64_t daysIntoYear = field("DDD", 1, 1, 337 + calendar::daysInMonth(year, 2)) - 1 +
                                 (field("WW", 1, 1, 53) - 1) * 7;
    if (daysIntoYear > 0) return calendar::daysFromCivil({year, 1, 1}) + daysIntoYear;
    return calendar::daysFromCivil(
        {year, month, static_cast<int>(field("DD", 1, 1, calendar::daysInMonth(year, month)))});
  }

  Text whole_;
  Text rest_;
  bool skippedMinus_ = false;
  std::map<Text, int64_t> fields_;
};

}  // namespace

Timestamp DateTemplate::parse(Text text, const TimeZone& zone) const {
  TemplateReader reader(text);
  for (std::size_t i = 0; i < items_.size(); ++i)
    reader.read(items_[i], i + 1 < items_.size() && items_[i + 1].width > 0);
  return reader.finish(zone);
}

}  // namespace bennu::postgres
