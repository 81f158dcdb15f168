// Patterns for numbers, in the symbols of Java's DecimalFormat.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/functions/typed_kernel.h"
#include "bennu/decimal.h"

namespace bennu {

class NumberPattern : public ParsedFromText {
 public:
  // Throws 201 if it is malformed.
  explicit NumberPattern(std::string_view pattern);

  // Rounds a half to even.
  [[nodiscard]] std::string format(const Decimal& value) const;
  // The number that `text` starts with, if any.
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
  std::size_t leastWhole_ = 0;
  std::size_t maxWhole_ = 0;
  std::size_t leastDecimals_ = 0;
  std::size_t maxDecimals_ = 0;
  std::size_t groupSize_ = 0;
  std::size_t exponentDigits_ = 0;
  bool isPercent_ = false;
};

}  // namespace bennu
