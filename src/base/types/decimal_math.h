// Arithmetic on Decimal. A result is exact if it fits in 38 digits. Otherwise its fraction is
// rounded half away from zero. A result with more than 38 integer digits throws ValueTooLarge.
#pragma once

#include <bennu/decimal.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/common/bytes.h"

namespace bennu::decimal {

inline constexpr int maxDigits = 38;
// Results are rounded to at most this many decimal places, which is enough for the smallest double.
inline constexpr int maxScale = 400;

inline constexpr auto powersOfTen = [] {
  std::array<Int128, maxDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

enum class Rounding : std::uint8_t { HalfAwayFromZero, Floor, Ceiling };

[[nodiscard]] inline UInt128 magnitude(Int128 value) {
  return value < 0 ? 0 - static_cast<UInt128>(value) : static_cast<UInt128>(value);
}
[[nodiscard]] inline bool hasAtMostDigits(Int128 value, int digits) {
  return value < powersOfTen[digits] && value > -powersOfTen[digits];
}
// Returns the number of decimal digits in `value`. Zero has no digits.
[[nodiscard]] int digitCount(Int128 value);

// These are the slow paths of add() and multiply(), and handle any operands.
[[nodiscard]] Decimal addWide(const Decimal& left, const Decimal& right);
[[nodiscard]] Decimal multiplyWide(const Decimal& left, const Decimal& right);

[[nodiscard]] inline Decimal add(const Decimal& left, const Decimal& right) {
  Int128 sum = 0;
  const bool isExact = left.scale() == right.scale() &&
                       !__builtin_add_overflow(left.unscaled(), right.unscaled(), &sum) &&
                       hasAtMostDigits(sum, maxDigits);
  return isExact ? Decimal(sum, left.scale()) : addWide(left, right);
}

[[nodiscard]] inline Decimal multiply(const Decimal& left, const Decimal& right) {
  const auto narrowLeft = static_cast<std::int64_t>(left.unscaled());
  const auto narrowRight = static_cast<std::int64_t>(right.unscaled());
  const int scale = left.scale() + right.scale();
  const bool isExact =
      narrowLeft == left.unscaled() && narrowRight == right.unscaled() && scale <= maxScale;
  return isExact ? Decimal(Int128{narrowLeft} * narrowRight, scale) : multiplyWide(left, right);
}

[[nodiscard]] inline Decimal negate(const Decimal& value) {
  return Decimal(-value.unscaled(), value.scale());
}
[[nodiscard]] inline Decimal subtract(const Decimal& left, const Decimal& right) {
  return add(left, negate(right));
}
// Returns the quotient with 18 decimal places, or 18 significant digits if that is more, and with
// no trailing zeros. Throws DivisionByZero if the divisor is zero.
[[nodiscard]] Decimal divide(const Decimal& dividend, const Decimal& divisor);

// Rounds to `scale` decimal places, where `scale` may be negative. A value with fewer decimal
// places is returned unchanged.
[[nodiscard]] Decimal round(const Decimal& value, int scale,
                            Rounding rounding = Rounding::HalfAwayFromZero);
// Rounds or pads to exactly `scale` decimal places. Returns nullopt if the result needs more than
// `precision` digits.
[[nodiscard]] std::optional<Decimal> fit(const Decimal& value, int precision, int scale);
// Returns the same number with no trailing zeros in its fraction.
[[nodiscard]] Decimal withoutTrailingZeros(const Decimal& value);
// Rounds a Decimal with any unscaled value and scale to fit maxDigits and maxScale.
[[nodiscard]] Decimal withinLimits(const Decimal& value);

// Returns nullopt if the value has a fraction or is out of range.
[[nodiscard]] std::optional<std::int64_t> toInt64(const Decimal& value);
// Returns the shortest decimal that converts back to `value`. The result may exceed the limits, so
// it is only fit for a comparison or for withinLimits(). Infinities and NaN become huge numbers
// that sort in the same order as they do.
[[nodiscard]] Decimal fromFloating(double value);
[[nodiscard]] Decimal fromFloating(float value);
// Parses [sign] digits [. digits] [e [sign] digits]. Returns nullopt if `text` has any other form.
[[nodiscard]] std::optional<Decimal> parse(std::string_view text);

}  // namespace bennu::decimal
