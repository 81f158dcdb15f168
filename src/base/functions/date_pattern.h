// Patterns for dates, in the letters of Java's SimpleDateFormat.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/functions/typed_kernel.h"

namespace bennu {

class TimeZone;

class DatePattern : public ParsedFromText {
 public:
  // Throws 201 for a letter that means nothing, or an unclosed quote.
  explicit DatePattern(std::string_view pattern);

  // In UTC.
  [[nodiscard]] std::string format(const Timestamp& instant) const;
  // In `zone`, unless the text gives its offset. Throws 201.
  [[nodiscard]] Timestamp parse(std::string_view text, const TimeZone& zone) const;

 private:
  // A letter and how often it is repeated, or else text to copy.
  struct Field {
    char letter = '\0';
    std::size_t count = 0;
    std::string text;
  };

  void addText(std::string_view text);

  std::string pattern_;
  std::vector<Field> fields_;
};

}  // namespace bennu
