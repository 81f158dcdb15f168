#include "base/functions/date_pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/functions/date_fields.h"
#include "base/types/calendar.h"
#include "base/types/date_names.h"

namespace bennu {
namespace {

constexpr std::string_view letters = "GyYMLwdDEuaHkKhmsSzZX";

std::string formatField(char letter, std::size_t count, const DateFields& at) {
  const std::size_t nameLength = count >= 4 ? std::string_view::npos : 3;
  const std::int64_t value = at.valueOf(letter);
  switch (letter) {
    case 'G': return value == 1 ? "AD" : "BC";
    case 'y':
    case 'Y': return fmt::format("{:0{}}", count == 2 ? value % 100 : value, count);
    case 'M':
    case 'L':
      if (count < 3) break;
      return std::string(monthNames.at(value - 1).substr(0, nameLength));
    case 'E': return std::string(dayNames.at(value - 1).substr(0, nameLength));
    case 'a': return value == 1 ? "AM" : "PM";
    case 'S': return fmt::format("{:0<{}}", fmt::format("{:09}", value).substr(0, count), count);
    case 'z': return count >= 4 ? "Greenwich Mean Time" : "GMT";
    case 'Z': return "+0000";
    case 'X': return "Z";
    default: break;
  }
  return fmt::format("{:0{}}", value, count);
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
      if (i == 0 || pattern[i - 1] != character)
        fields_.push_back({.letter = character, .offset = i});
      ++fields_.back().count;
    }
  }
  if (isQuoted) {
    fail(ErrorCode::IllegalData, "The date pattern '{}' has a quote that is not closed.",
         text::excerpt(pattern));
  }
  refuseSlips();
}

void DatePattern::addText(std::string_view text) {
  if (fields_.empty() || fields_.back().count > 0) fields_.emplace_back();
  fields_.back().text += text;
}

bool DatePattern::hasAnyOf(std::string_view wanted) const {
  return std::ranges::any_of(fields_, [&](const Field& field) {
    return wanted.find(field.letter) != std::string_view::npos;
  });
}

// Other dialects write patterns such as YYYY-MM-DD and HH:MM:SS. They are valid in Java's letters
// too, but mean something that nobody wants.
char DatePattern::intendedLetter(std::size_t position) const {
  const char letter = fields_[position].letter;
  const bool followsColon =
      position >= 2 && fields_[position - 1].text == ":" && fields_[position - 2].count > 0;
  if (letter == 'Y' && !hasAnyOf("w")) return 'y';
  if (letter == 'D' && !hasAnyOf("d") && (hasAnyOf("ML") || (hasAnyOf("m") && !hasAnyOf("HkKh"))))
    return 'd';
  if (letter == 'm' && hasAnyOf("yYdD") && !hasAnyOf("MLHkKh")) return 'M';
  if (letter == 'M' && followsColon && hasAnyOf("HkKh") && !hasAnyOf("m")) return 'm';
  if (letter == 'S' && followsColon && !hasAnyOf("s")) return 's';
  return letter;
}

void DatePattern::refuseSlips() const {
  std::string intended = pattern_;
  for (std::size_t i = 0; i < fields_.size(); ++i)
    intended.replace(fields_[i].offset, fields_[i].count, fields_[i].count, intendedLetter(i));
  if (intended == pattern_) return;
  fail(ErrorCode::IllegalData,
       "The date pattern '{}' should be written '{}'. Case matters: y is the year and Y the year "
       "of a week, M the month and m the minute, d the day of the month and D that of the year, s "
       "the second and S its fraction.",
       text::excerpt(pattern_), text::excerpt(intended));
}

std::string DatePattern::format(const Timestamp& instant) const {
  const DateFields at(instant);
  std::string text;
  for (const Field& field : fields_)
    text += field.count == 0 ? field.text : formatField(field.letter, field.count, at);
  return text;
}

}  // namespace bennu
