#include "execution/copy/loose_dates.h"

#include <absl/strings/match.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/date_names.h"

namespace bennu {
namespace {

// These patterns are never destroyed, because a load may still be running while the process exits.
const re2::LazyRE2 weekday{R"((?i)(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)"};
const re2::LazyRE2 yearFirst{R"((\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})日?)"};
const re2::LazyRE2 digitsOnly{R"((\d{4})(\d\d)(\d\d))"};
const re2::LazyRE2 yearLast{R"((\d{1,2})[-/.](\d{1,2})[-/.](\d{4}))"};
const re2::LazyRE2 nameAfterYear{R"((\d{4})[-/ ]([A-Za-z]{3,9})[-/ ](\d{1,2}))"};
const re2::LazyRE2 nameAfterDay{
    R"((\d{1,2})(?:st|nd|rd|th|\.)?[-/ ]?([A-Za-z]{3,9})\.?,?[-/ ]?(\d{4}))"};
const re2::LazyRE2 nameFirst{R"(([A-Za-z]{3,9})\.?[- ](\d{1,2})(?:st|nd|rd|th)?,?[- ](\d{4}))"};
const re2::LazyRE2 earlyYear{R"(00\d\d)"};
const re2::LazyRE2 timeOfDay{
    R"((?i)(?:T|,? +)?(\d{1,2})(:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?([AP]M)? ?(?:UTC|GMT|Z)? ?([-+][\d:]+)?)"};

int monthNamed(std::string_view name) {
  const auto* found = std::ranges::find_if(
      monthNames, [&](std::string_view each) { return absl::StartsWithIgnoreCase(each, name); });
  return found == monthNames.end() ? 0 : static_cast<int>(found - monthNames.begin()) + 1;
}

// Converts a time of day to the ISO 8601 form that follows a date. Returns nullopt if the text is
// neither empty nor a time.
std::optional<std::string> timeIn(std::string_view text) {
  if (text.empty()) return "";
  int hour = 0;
  std::string rest;
  std::string half;
  std::string offset;
  if (!RE2::FullMatch(text, *timeOfDay, &hour, &rest, &half, &offset)) return std::nullopt;
  if (!half.empty() && (hour < 1 || hour > 12)) return std::nullopt;
  if (!half.empty()) hour = hour % 12 + (text::equalsIgnoringCase(half, "PM") ? 12 : 0);
  return fmt::format(" {:02}{}{}", hour, rest, offset);
}

}  // namespace

LooseDates::LooseDates(const std::string& pattern, std::optional<bool> isDayFirst)
    : isDayFirst_(isDayFirst) {
  if (pattern.empty()) return;
  pattern_.emplace(pattern);
  if (pattern.find('d') != std::string::npos && pattern.find('M') != std::string::npos)
    isDayFirst_ = pattern.find('d') < pattern.find('M');
}

// Removes a date from the front of `text`, and returns it in ISO 8601 form.
std::optional<std::string> LooseDates::takeDay(std::string_view& text) {
  const std::string_view whole = text;
  int year = 0;
  int month = 0;
  int day = 0;
  std::string name;
  RE2::Consume(&text, *weekday);
  if (RE2::Consume(&text, *yearLast, &month, &day, &year)) {
    const bool isAmbiguous = !isDayFirst_ && day != month && day <= 12 && month <= 12;
    if (isAmbiguous && orders_.either.empty()) orders_.either = text::excerpt(whole);
    if (isAmbiguous && !allowsAmbiguity_) {
      fail(ErrorCode::IllegalData,
           "'{}' could have its day or its month first. Say which with DATEFORMAT 'dd/MM/yyyy' or "
           "'MM/dd/yyyy'.",
           text::excerpt(whole));
    }
    if (!isDayFirst_ && (month > 12) != (day > 12) && std::max(day, month) <= 31) {
      std::string& example = month > 12 ? orders_.dayFirst : orders_.monthFirst;
      if (example.empty()) example = text::excerpt(whole);
    }
    if (isDayFirst_.value_or(month > 12)) std::swap(day, month);
  } else if (RE2::Consume(&text, *nameAfterDay, &day, &name, &year) ||
             RE2::Consume(&text, *nameFirst, &name, &day, &year) ||
             RE2::Consume(&text, *nameAfterYear, &year, &name, &day)) {
    month = monthNamed(name);
  } else if (!RE2::Consume(&text, *yearFirst, &year, &month, &day) &&
             !RE2::Consume(&text, *digitsOnly, &year, &month, &day)) {
    return std::nullopt;
  }
  // Without this check, the time could take a digit that belongs to the date.
  if (!text.empty() && text.front() >= '0' && text.front() <= '9') return std::nullopt;
  return fmt::format("{:04}-{:02}-{:02}", year, month, day);
}

Timestamp LooseDates::read(std::string_view text, bool mayBeTimeOnly) {
  // A file may have both dates and timestamps, and one pattern fits only one of them. Text that
  // does not match the pattern therefore falls through to the other formats.
  try {
    constexpr std::int64_t year100 = -59'011'459'200;
    // The pattern yyyy would read a two-digit year as a year in the first century.
    const std::optional<Timestamp> instant =
        pattern_ ? std::optional(pattern_->parse(text, utc_)) : std::nullopt;
    if (instant && (instant->seconds >= year100 || RE2::PartialMatch(text, *earlyYear)))
      return *instant;
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
  }
  // A year alone, or a year and a month, would pass as ISO 8601, but is more likely to be a number
  // in the wrong column.
  const std::size_t afterYear = text.find('-', 1);
  const bool mayBeIso = afterYear >= 4 && afterYear < text.size() && afterYear + 5 < text.size() &&
                        text[afterYear + 3] == '-';
  if (const std::optional<Timestamp> instant = mayBeIso ? calendar::tryParse(text) : std::nullopt)
    return *instant;

  if (text == "infinity" || text == "-infinity") return calendar::infinity(text == "infinity");

  std::string_view rest = text;
  const std::optional<std::string> day =
      mayBeTimeOnly && timeIn(text) ? "1970-01-01" : takeDay(rest);
  const std::optional<std::string> time = day ? timeIn(rest) : std::nullopt;
  if (const std::optional<Timestamp> instant =
          time ? calendar::tryParse(*day + *time) : std::nullopt)
    return *instant;
  fail(ErrorCode::IllegalData, "'{}' is not a real date {}.", text::excerpt(text),
       pattern_ ? "in the DATEFORMAT"
                : "in a form that needs no DATEFORMAT, such as 2024-03-01 10:20:30");
}

}  // namespace bennu
