// Patterns for dates, in the letters of Java's SimpleDateFormat. All dates are in UTC.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "functions/typed_kernel.h"

namespace bennu {

class DatePattern : public ParsedFromText {
 public:
  // Throws 201 for a letter that means nothing, or an unclosed quote.
  explicit DatePattern(std::string_view pattern);

  [[nodiscard]] std::string format(const Timestamp& instant) const;

 private:
  // A letter and how often it is repeated, or else text to copy.
  struct Field {
    char letter = '\0';
    std::size_t count = 0;
    std::string text;
  };

  void addText(std::string_view text);

  std::vector<Field> fields_;
};

}  // namespace bennu
