// Patterns for formatting and parsing numbers, which use the symbols of Java's DecimalFormat.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <bennu/decimal.h>
#include "base/functions/typed_kernel.h"

namespace bennu {

class NumberPattern : public ParsedFromText {
 public:
  // Throws IllegalData if the pattern is malformed.
  explicit NumberPattern(std::string_view pattern);

  // Formats the value, rounding half to even.
  [[nodiscard]] std::string format(const Decimal& value) const;
  // Returns the number at the start of `text`, or nullopt if there is none. Throws IllegalData if
  // there are digits after it.
  [[nodiscard]] std::optional<Decimal> parse(std::string_view text) const;

 private:
  struct Affixes {
    std::string prefix;
    std::string suffix;
  };

  [[nodiscard]] std::string takeAffix(std::string_view& rest, bool endsAtDigits);
  [[nodiscard]] bool readDigits(std::string_view digits);
  [[nodiscard]] std::string formatDigits(const Decimal& magnitude) const;
  [[nodiscard]] std::optional<Decimal> parseBetween(std::string_view text,
                                                    const Affixes& affixes) const;

  Affixes positive_;
  Affixes negative_;
  std::size_t minIntegerDigits_ = 0;
  std::size_t maxIntegerDigits_ = 0;
  std::size_t minFractionDigits_ = 0;
  std::size_t maxFractionDigits_ = 0;
  std::size_t groupSize_ = 0;
  std::size_t exponentDigits_ = 0;
  bool isPercent_ = false;
};

}  // namespace bennu
