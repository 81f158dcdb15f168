#include "base/functions/postgres/date_template.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <array>

#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/calendar.h"
#include "base/types/date_names.h"
#include "base/types/datetime_text.h"

namespace bennu::postgres {
namespace {

using Item = DateTemplate::Item;

// Each keyword has its usual number of digits, and comes before any keyword that it starts with.
constexpr auto keywords = std::to_array<std::pair<Text, std::size_t>>(
    {{"HH24", 2},  {"HH12", 2}, {"HH", 2},   {"MI", 2},   {"SSSSS", 1}, {"SSSS", 1},  {"SS", 2},
     {"MS", 3},    {"US", 6},   {"FF1", 1},  {"FF2", 2},  {"FF3", 3},   {"FF4", 4},   {"FF5", 5},
     {"FF6", 6},   {"A.M.", 0}, {"P.M.", 0}, {"AM", 0},   {"PM", 0},    {"Y,YYY", 5}, {"YYYY", 4},
     {"YYY", 3},   {"YY", 2},   {"Y", 1},    {"IYYY", 4}, {"IYY", 3},   {"IY", 2},    {"IDDD", 3},
     {"ID", 1},    {"IW", 2},   {"I", 1},    {"B.C.", 0}, {"A.D.", 0},  {"BC", 0},    {"AD", 0},
     {"MONTH", 0}, {"MON", 0},  {"MM", 2},   {"DAY", 0},  {"DY", 0},    {"DDD", 3},   {"DD", 2},
     {"D", 1},     {"WW", 2},   {"W", 1},    {"CC", 2},   {"J", 1},     {"Q", 1},     {"RM", 0},
     {"TZH", 0},   {"TZM", 0},  {"TZ", 0},   {"OF", 0},   {"FX", 0}});

// A keyword is in upper or in lower case. The name of a month or a day may also be capitalised.
bool startsWithKeyword(Text text, Text keyword) {
  const Text written = text.substr(0, keyword.size());
  if (written == keyword || written == absl::AsciiStrToLower(keyword)) return true;
  return written.size() == keyword.size() &&
         (written == "Month" || written == "Mon" || written == "Day" || written == "Dy") &&
         absl::EqualsIgnoreCase(written, keyword);
}

std::string inCaseOf(Text model, Text word) {
  if (absl::ascii_islower(model.front())) return absl::AsciiStrToLower(word);
  return absl::ascii_islower(model.back()) ? std::string(word) : absl::AsciiStrToUpper(word);
}

// The fields of a time or of an interval. An interval has no `days`.
struct TemplateFields {
  calendar::CivilDate date;
  int64_t micros = 0;
  std::optional<int64_t> days;
  int64_t offset = 0;
  std::string zoneName;

  [[nodiscard]] int64_t day() const {
    if (!days)
      failAs(states::invalidDatetimeFormat, {}, ErrorCode::IllegalData,
             "The template has a field that an interval lacks.");
    return *days;
  }
};

int64_t numberOfClock(Text keyword, int64_t micros) {
  const int64_t hour = micros / calendar::microsPerHour;
  if (keyword == "HH24") return hour;
  if (keyword.starts_with("HH")) return hour % 12 == 0 ? 12 : hour % 12;
  if (keyword == "MI") return micros / calendar::microsPerMinute % 60;
  return keyword == "SS" ? micros / calendar::microsPerSecond % 60
                         : micros / calendar::microsPerSecond;
}

int64_t numberFor(const Item& item, const TemplateFields& fields) {
  const Text keyword = item.keyword;
  const calendar::CivilDate& date = fields.date;
  const auto lastDigits = [&](int64_t year) {
    if (fields.days && year <= 0) year = 1 - year;
    return item.width >= 4 ? year : year % static_cast<int64_t>(std::pow(10, item.width));
  };
  if (keyword.starts_with("HH") || keyword.starts_with("SS") || keyword == "MI")
    return numberOfClock(keyword, fields.micros);
  if (keyword == "MS" || keyword == "US" || keyword.starts_with("FF"))
    return fields.micros % calendar::microsPerSecond /
           static_cast<int64_t>(std::pow(10, 6 - item.width));
  if (keyword.starts_with('Y')) return lastDigits(date.year);
  if (keyword == "MM") return date.month;
  if (keyword == "DD") return date.day;
  if (keyword == "Q") return (date.month + 2) / 3;
  if (keyword == "W") return (date.day + 6) / 7;
  if (keyword == "CC") return date.year > 0 ? (date.year + 99) / 100 : date.year / 100 - 1;
  const int64_t weekday = calendar::weekdayOf(fields.day());
  const int64_t dayOfYear = fields.day() - calendar::daysFromCivil({date.year, 1, 1}) + 1;
  const calendar::IsoWeek iso = calendar::isoWeekOf(fields.day());
  if (keyword == "DDD") return dayOfYear;
  if (keyword == "WW") return (dayOfYear + 6) / 7;
  if (keyword == "D") return (weekday + 1) % 7 + 1;
  if (keyword == "ID") return weekday + 1;
  if (keyword == "IW") return iso.week;
  if (keyword == "IDDD") return (iso.week - 1) * 7 + weekday + 1;
  return keyword == "J" ? fields.day() + 2'440'588 : lastDigits(iso.year);
}

std::string wordFor(const Item& item, const TemplateFields& fields) {
  constexpr auto romanMonths = std::to_array<Text>(
      {"I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"});
  const Text keyword = item.keyword;
  const auto filled = [&](Text word, std::size_t width) {
    return fmt::format("{:<{}}", inCaseOf(item.text, word), item.isTrimmed ? 0 : width);
  };
  const auto dotted = [&](Text word) {
    return filled(keyword.size() > 2 ? fmt::format("{}.{}.", word[0], word[1]) : word, 0);
  };
  if (keyword == "FX") return "";
  if (keyword == "AM" || keyword == "PM" || keyword.ends_with(".M."))
    return dotted(fields.micros / calendar::microsPerHour % 24 < 12 ? "AM" : "PM");
  const Text day = dayNames.at(calendar::weekdayOf(fields.day()));
  const Text month = monthNames.at(fields.date.month - 1);
  if (keyword == "MONTH" || keyword == "DAY") return filled(keyword == "DAY" ? day : month, 9);
  if (keyword == "MON" || keyword == "DY")
    return filled((keyword == "DY" ? day : month).substr(0, 3), 0);
  if (keyword == "RM") return filled(romanMonths.at(fields.date.month - 1), 4);
  if (keyword == "TZ") return filled(fields.zoneName, 0);
  if (keyword == "OF") return formatOffset(fields.offset / 60 * 60);
  if (keyword == "TZH") return formatOffset(fields.offset).substr(0, 3);
  if (keyword == "TZM") return fmt::format("{:02}", std::abs(fields.offset) / 60 % 60);
  return dotted(fields.date.year > 0 ? "AD" : "BC");
}

std::string filledIn(const std::vector<Item>& items, const TemplateFields& fields) {
  std::string text;
  for (const Item& item : items) {
    if (item.width == 0) {
      text += item.keyword.empty() ? item.text : wordFor(item, fields);
      continue;
    }
    const int64_t number = numberFor(item, fields);
    const bool isFraction =
        item.keyword == "MS" || item.keyword == "US" || item.keyword.starts_with("FF");
    text += item.keyword == "Y,YYY"
                ? fmt::format("{},{:03}", number / 1000, number % 1000)
                : fmt::format(
                      "{:0{}}", number,
                      item.isTrimmed && !isFraction
                          ? 1
                          : item.width + (number < 0 && !item.keyword.starts_with('D') ? 1 : 0));
    if (!item.ordinal.empty()) text += ordinalSuffix(number, item.ordinal);
  }
  return text;
}

}  // namespace

std::string ordinalSuffix(int64_t number, Text model) {
  constexpr auto suffixes = std::to_array<Text>({"th", "st", "nd", "rd"});
  const int64_t last = std::abs(number % 10);
  return inCaseOf(model, suffixes.at(last > 3 || std::abs(number / 10 % 10) == 1 ? 0 : last));
}

DateTemplate::DateTemplate(Text text) {
  for (bool isQuoted = false; !text.empty();) {
    if (text.starts_with('"')) {
      isQuoted = !isQuoted;
      text.remove_prefix(1);
      continue;
    }
    Item& item = items_.emplace_back();
    if (!isQuoted && (startsWithKeyword(text, "FM") || startsWithKeyword(text, "TM"))) {
      item.isTrimmed = true;
      text.remove_prefix(2);
    }
    const auto* found = std::ranges::find_if(keywords, [&](const auto& each) {
      return !isQuoted && startsWithKeyword(text, each.first);
    });
    if (found != keywords.end()) std::tie(item.keyword, item.width) = *found;
    if (text.starts_with("\\\"") || (isQuoted && text.size() > 1 && text.starts_with('\\')))
      text.remove_prefix(1);
    item.text =
        item.keyword.empty() ? text::firstCharacters(text, 1) : text.substr(0, item.keyword.size());
    text.remove_prefix(item.text.size());
    if (!item.keyword.empty() && startsWithKeyword(text, "TH")) {
      item.ordinal = text.substr(0, 2);
      text.remove_prefix(2);
    }
  }
}

std::string DateTemplate::format(const Timestamp& time, const TimeZone* zone) const {
  const Timestamp local = zone ? zone->toLocal(time) : time;
  const int64_t days = calendar::daysOf(local);
  const bool namesZone = zone && std::ranges::count(items_, "TZ", &Item::keyword) > 0;
  return filledIn(items_,
                  {calendar::civilFromDays(days), calendar::microsOfDay(local), days,
                   local.seconds - time.seconds, namesZone ? zone->abbreviationAt(time) : ""});
}

std::string DateTemplate::format(const Interval& interval) const {
  return filledIn(
      items_, {{interval.months / 12, interval.months % 12, interval.days}, interval.microseconds});
}

void addDateFormats(FunctionRegistry& registry) {
  using Template = const DateTemplate&;
  const auto ifFinite = [](Template form, const Timestamp& time, const TimeZone* zone) {
    return calendar::isInfinite(time) ? std::nullopt : std::optional(form.format(time, zone));
  };
  define(
      registry, {"TO_CHAR", "A time in a template such as `'YYYY-MM-DD HH24:MI:SS'`."},
      [=](const SessionZone& zone, const Timestamp& time, Template form) {
        return ifFinite(form, time, &zone);
      },
      [=](LocalTimestamp time, Template form) { return ifFinite(form, time.value, nullptr); },
      [](const Interval& interval, Template form) { return form.format(interval); },
      [](LocalTime time, Template form) {
        return form.format(Interval{.microseconds = time.value});
      });
  define(registry, {"TO_TIMESTAMP", "Reads text in a template of TO_CHAR."},
         [](const SessionZone& zone, Text text, Template form) { return form.parse(text, zone); });
  define(registry, {"TO_DATE", "Reads a date in a template of TO_CHAR."},
         [utc = TimeZone("Z")](Text text, Template form) {
           return LocalDate{calendar::startOfDay(form.parse(text, utc))};
         });
}

}  // namespace bennu::postgres
