// Arithmetic on Decimal. A result is exact if 38 digits hold it. Otherwise its decimals are rounded
// half away from zero, and more than 38 whole digits are error 206.
#pragma once

#include <bennu/decimal.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/common/bytes.h"

namespace bennu::decimal {

inline constexpr int maxDigits = 38;
// Results are rounded to this many decimals, which is past the smallest double.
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
// Zero has no digits.
[[nodiscard]] int digitCount(Int128 value);

// The general cases of the two inline functions below.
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
// Keeps 18 decimals, or 18 digits if that is more, and no trailing zeros. A zero divisor is 202.
[[nodiscard]] Decimal divide(const Decimal& dividend, const Decimal& divisor);

// Drops the decimals past `scale`, which may be negative. A value with fewer is returned as it is.
[[nodiscard]] Decimal round(const Decimal& value, int scale,
                            Rounding rounding = Rounding::HalfAwayFromZero);
// Rounds or pads to exactly `scale` decimals. Nothing if that takes more than `precision` digits.
[[nodiscard]] std::optional<Decimal> fit(const Decimal& value, int precision, int scale);
// The same number with no trailing zeros among its decimals.
[[nodiscard]] Decimal withoutTrailingZeros(const Decimal& value);
// Brings any unscaled value and scale within the limits above.
[[nodiscard]] Decimal withinLimits(const Decimal& value);

// Nothing if the value has a fraction or is out of range.
[[nodiscard]] std::optional<std::int64_t> toInt64(const Decimal& value);
// The shortest decimal that reads back as `value`. It may be past the limits, which is fine for a
// comparison or withinLimits(). Infinities and NaN become numbers that sort as they do.
[[nodiscard]] Decimal fromFloating(double value);
[[nodiscard]] Decimal fromFloating(float value);
// Reads [sign] digits [. digits] [e [sign] digits]. Nothing if `text` is anything else.
[[nodiscard]] std::optional<Decimal> parse(std::string_view text);

}  // namespace bennu::decimal
