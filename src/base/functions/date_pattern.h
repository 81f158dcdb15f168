// Patterns for formatting and parsing dates, which use the letters of Java's SimpleDateFormat.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/functions/typed_kernel.h"

namespace bennu {

class TimeZone;

class DatePattern : public ParsedFromText {
 public:
  // Throws IllegalData for an unknown pattern letter, an unclosed quote, or a letter in the wrong
  // case.
  explicit DatePattern(std::string_view pattern);

  // Formats the instant in UTC.
  [[nodiscard]] std::string format(const Timestamp& instant) const;
  // Parses `text` as a time in `zone`, unless the text has its own offset. Throws IllegalData if
  // the text does not match the pattern.
  [[nodiscard]] Timestamp parse(std::string_view text, const TimeZone& zone) const;

  // Returns whether the pattern has a field with one of these letters.
  [[nodiscard]] bool hasAnyOf(std::string_view wanted) const;

 private:
  // A pattern letter with its repeat count, or literal text if `count` is zero.
  struct Field {
    char letter = '\0';
    std::size_t count = 0;
    std::string text;
    std::size_t offset = 0;  // The position of the letter in the pattern.
  };

  void addText(std::string_view text);
  // Returns the letter that was probably meant by the field at `position`.
  [[nodiscard]] char intendedLetter(std::size_t position) const;
  void refuseSlips() const;

  std::string pattern_;
  std::vector<Field> fields_;
};

}  // namespace bennu
