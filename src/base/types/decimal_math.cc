#include "base/types/decimal_math.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/common/error.h"
#include "base/types/uint256.h"

namespace bennu::decimal {
namespace {

constexpr int maxWideDigits = 2 * maxDigits;
constexpr int quotientDigits = 18;

[[noreturn]] void failTooLarge() {
  fail(ErrorCode::ValueTooLarge, "The number has more than the {} whole digits that DECIMAL holds.",
       maxDigits);
}

UInt256 timesPowerOfTen(UInt256 value, int exponent) {
  for (; exponent > 0; exponent -= maxDigits) value *= powersOfTen[std::min(exponent, maxDigits)];
  return value;
}

UInt256 overPowerOfTen(UInt256 value, int exponent) {
  constexpr int digitsInWord = 19;
  for (; exponent > 0 && value != UInt256(); exponent -= digitsInWord) {
    value.divideBy(powersOfTen[std::min(exponent, digitsInWord)]);
  }
  return value;
}

int wideDigitCount(UInt256 value) {
  int digits = 0;
  for (; value >= UInt256(powersOfTen[maxDigits]); digits += 19) value.divideBy(powersOfTen[19]);
  return digits + digitCount(static_cast<Int128>(value.low()));
}

// Rounds the magnitude wide / 10^scale to fit in a Decimal, and applies the sign.
Decimal narrow(UInt256 wide, bool negative, int scale) {
  const int digits = wideDigitCount(wide);
  if (digits > 0 && digits - scale > maxDigits) failTooLarge();
  const int excess = std::max(digits - maxDigits, scale - maxScale);
  if (excess > 0) {
    wide = overPowerOfTen(wide, excess - 1);
    wide += UInt256(5);
    wide.divideBy(10);
    // Rounding up may have produced a 39th digit.
    return narrow(wide, negative, scale - excess);
  }
  auto unscaled = static_cast<Int128>(wide.low());
  if (scale < 0 && unscaled != 0) unscaled *= powersOfTen[-scale];
  return Decimal(negative ? -unscaled : unscaled, std::max(scale, 0));
}

UInt256 widen(const Decimal& value) { return UInt256(magnitude(value.unscaled())); }

}  // namespace

int digitCount(Int128 value) {
  const UInt128 size = magnitude(value);
  const auto high = static_cast<std::uint64_t>(size >> 64);
  const int bits =
      high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(size));
  // 1233 / 4096 is just below the logarithm of 2, so this is the count or one less.
  const int atLeast = bits * 1233 / 4096;
  return atLeast + (size >= magnitude(powersOfTen[atLeast]) ? 1 : 0);
}

Decimal addWide(const Decimal& left, const Decimal& right) {
  const bool leftIsCoarser = left.scale() < right.scale();
  const Decimal& coarse = leftIsCoarser ? left : right;
  const Decimal& fine = leftIsCoarser ? right : left;
  const int gap = fine.scale() - coarse.scale();
  if (gap < maxDigits && hasAtMostDigits(coarse.unscaled(), maxDigits - 1 - gap) &&
      hasAtMostDigits(fine.unscaled(), maxDigits - 1)) {
    return Decimal(coarse.unscaled() * powersOfTen[gap] + fine.unscaled(), fine.scale());
  }
  if (coarse.unscaled() == 0) return fine;

  // Digits of `fine` that lie more than 76 places below the top of `coarse` cannot affect the
  // result.
  const int shift = std::min(gap, maxWideDigits - digitCount(coarse.unscaled()));
  UInt256 larger = timesPowerOfTen(widen(coarse), shift);
  UInt256 smaller = overPowerOfTen(widen(fine), gap - shift);
  bool negative = coarse.unscaled() < 0;
  if (negative == (fine.unscaled() < 0)) {
    larger += smaller;
  } else {
    if (larger < smaller) {
      std::swap(larger, smaller);
      negative = !negative;
    }
    larger -= smaller;
  }
  return narrow(larger, negative, coarse.scale() + shift);
}

Decimal multiplyWide(const Decimal& left, const Decimal& right) {
  UInt256 product = widen(left);
  product *= magnitude(right.unscaled());
  return narrow(product, (left.unscaled() < 0) != (right.unscaled() < 0),
                left.scale() + right.scale());
}

Decimal divide(const Decimal& dividend, const Decimal& divisor) {
  if (divisor.unscaled() == 0) fail(ErrorCode::DivisionByZero, "Division by zero.");
  if (dividend.unscaled() == 0) return {};
  // The quotient has this many integer digits, or one more.
  const int wholeDigits = (digitCount(dividend.unscaled()) - dividend.scale()) -
                          (digitCount(divisor.unscaled()) - divisor.scale());
  if (wholeDigits > maxDigits) failTooLarge();
  const int wanted = std::max({quotientDigits, quotientDigits - wholeDigits, dividend.scale()});
  const int scale = std::min(wanted, maxDigits - wholeDigits);

  // Small operands need no more than 128 bits.
  const int shift = scale + 1 - dividend.scale() + divisor.scale();
  if (shift >= 0 && digitCount(dividend.unscaled()) + shift <= maxDigits && scale <= maxScale) {
    const UInt128 digits =
        (magnitude(dividend.unscaled()) * static_cast<UInt128>(powersOfTen[shift]) /
             magnitude(divisor.unscaled()) +
         5) /
        10;
    const bool isNegative = (dividend.unscaled() < 0) != (divisor.unscaled() < 0);
    return withoutTrailingZeros(
        Decimal(isNegative ? -static_cast<Int128>(digits) : static_cast<Int128>(digits), scale));
  }

  // Rounding needs only the truncated quotient with one digit beyond the scale.
  UInt256 quotient = timesPowerOfTen(widen(dividend), shift);
  quotient.divideBy(magnitude(divisor.unscaled()));
  const bool negative = (dividend.unscaled() < 0) != (divisor.unscaled() < 0);
  if (wideDigitCount(quotient) > maxDigits) {
    return withoutTrailingZeros(narrow(quotient, negative, scale + 1));
  }
  const UInt256 rounded((quotient.low() + 5) / 10);
  return withoutTrailingZeros(narrow(rounded, negative, scale));
}

Decimal round(const Decimal& value, int scale, Rounding rounding) {
  if (scale >= value.scale()) return value;
  const int dropped = value.scale() - scale;
  const Int128 unscaled = value.unscaled();
  Int128 kept = dropped > maxDigits ? 0 : unscaled / powersOfTen[dropped];
  const Int128 rest = dropped > maxDigits ? unscaled : unscaled - kept * powersOfTen[dropped];
  switch (rounding) {
    case Rounding::HalfAwayFromZero:
      if (dropped <= maxDigits && magnitude(rest) >= magnitude(powersOfTen[dropped] / 2)) {
        kept += rest < 0 ? -1 : 1;
      }
      break;
    case Rounding::Floor: kept -= rest < 0 ? 1 : 0; break;
    case Rounding::Ceiling: kept += rest > 0 ? 1 : 0; break;
  }
  return withinLimits(Decimal(kept, scale));
}

std::optional<Decimal> fit(const Decimal& value, int precision, int scale) {
  const Decimal rounded = round(value, scale);
  if (rounded.unscaled() == 0) return Decimal(0, scale);
  const int padding = scale - rounded.scale();
  if (padding > precision || !hasAtMostDigits(rounded.unscaled(), precision - padding)) {
    return std::nullopt;
  }
  return Decimal(rounded.unscaled() * powersOfTen[padding], scale);
}

Decimal withoutTrailingZeros(const Decimal& value) {
  Int128 unscaled = value.unscaled();
  if (unscaled == 0) return {};
  int scale = value.scale();
  // 128-bit division is slow, so a long run of zeros is removed in a few large steps.
  for (int digits = unscaled % 10 == 0 ? 16 : 0; digits > 0; digits /= 2) {
    for (; scale >= digits && unscaled % powersOfTen[digits] == 0; scale -= digits)
      unscaled /= powersOfTen[digits];
  }
  return Decimal(unscaled, scale);
}

Decimal withinLimits(const Decimal& value) {
  if (value.scale() >= 0 && value.scale() <= maxScale &&
      hasAtMostDigits(value.unscaled(), maxDigits)) {
    return value;
  }
  return narrow(widen(value), value.unscaled() < 0,
                std::clamp(value.scale(), -2 * maxScale, 2 * maxScale));
}

std::optional<std::int64_t> toInt64(const Decimal& value) {
  constexpr int int64Digits = 19;
  const std::optional<Decimal> whole = fit(value, int64Digits, 0);
  if (!whole || *whole != value) return std::nullopt;
  const auto narrowed = static_cast<std::int64_t>(whole->unscaled());
  return narrowed == whole->unscaled() ? std::optional(narrowed) : std::nullopt;
}

}  // namespace bennu::decimal

namespace bennu {

std::weak_ordering Decimal::operator<=>(const Decimal& other) const noexcept {
  const Int128 left = unscaled();
  const Int128 right = other.unscaled();
  if (scale_ == other.scale_ || left == 0 || right == 0 || (left < 0) != (right < 0)) {
    return left <=> right;
  }
  if (scale_ > other.scale_) return 0 <=> (other <=> *this);
  const std::int64_t gap = std::int64_t{other.scale_} - scale_;
  Int128 aligned = 0;
  if (gap > decimal::maxDigits ||
      __builtin_mul_overflow(left, decimal::powersOfTen[gap], &aligned)) {
    // Once rescaled, `left` is larger in magnitude than any unscaled value.
    return left <=> 0;
  }
  return aligned <=> right;
}

}  // namespace bennu
