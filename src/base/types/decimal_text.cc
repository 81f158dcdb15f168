// Converts Decimal to and from text, and by way of text to and from binary floating point.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ostream>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace decimal {
namespace {

bool takeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

// Works like parse(), but keeps the scale as written, which may be negative or far above maxScale.
std::optional<Decimal> parseUnlimited(std::string_view text) {
  const bool negative = takeSign(text);
  const std::string_view whole = text::takeDigits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = text::takeDigits(text);
  }
  if (whole.empty() && fraction.empty()) return std::nullopt;

  constexpr std::int64_t farOut = 1'000'000'000;
  std::int64_t exponent = 0;
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool isNegativeExponent = takeSign(text);
    const std::string_view digits = text::takeDigits(text);
    if (digits.empty()) return std::nullopt;
    for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), farOut);
    if (isNegativeExponent) exponent = -exponent;
  }
  if (!text.empty()) return std::nullopt;

  Int128 unscaled = 0;
  std::int64_t dropped = 0;
  bool roundsUp = false;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (unscaled < powersOfTen[maxDigits - 1]) {
        unscaled = unscaled * 10 + (digit - '0');
      } else if (dropped++ == 0) {
        roundsUp = digit >= '5';
      }
    }
  }
  if (roundsUp) ++unscaled;
  const std::int64_t scale = std::ssize(fraction) - dropped - exponent;
  return Decimal(negative ? -unscaled : unscaled,
                 static_cast<int>(std::clamp(scale, -farOut, farOut)));
}

template <typename Floating>
Decimal shortestDecimal(Floating value) {
  if (std::isnan(value)) return Decimal(2, -maxScale);
  if (std::isinf(value)) return Decimal(value < 0 ? -1 : 1, -maxScale);
  std::array<char, 32> buffer{};
  const auto written =
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific);
  return *parseUnlimited({buffer.begin(), written.ptr});
}

}  // namespace

std::optional<Decimal> parse(std::string_view text) {
  const std::optional<Decimal> parsed = parseUnlimited(text);
  return parsed ? std::optional(withinLimits(*parsed)) : std::nullopt;
}

Decimal fromFloating(double value) { return shortestDecimal(value); }
Decimal fromFloating(float value) { return shortestDecimal(value); }

}  // namespace decimal

Decimal::Decimal(std::string_view text) {
  const std::optional<Decimal> parsed = decimal::parse(text::trimWhitespace(text));
  if (!parsed) fail(ErrorCode::IllegalData, "'{}' is not a number.", text::excerpt(text));
  *this = *parsed;
}

std::string Decimal::toString() const {
  std::string digits =
      fmt::format("{:0{}}", decimal::magnitude(unscaled()), std::max(scale_, 0) + 1);
  if (scale_ > 0) digits.insert(digits.size() - scale_, 1, '.');
  if (scale_ < 0 && unscaled() != 0) digits.append(-scale_, '0');
  return unscaled() < 0 ? '-' + digits : digits;
}

double Decimal::toDouble() const {
  // If both operands are exact as doubles, a single division rounds correctly.
  constexpr int exactDigits = 15;
  if (scale_ >= 0 && scale_ <= exactDigits && decimal::hasAtMostDigits(unscaled(), exactDigits)) {
    return static_cast<double>(static_cast<std::int64_t>(unscaled())) /
           static_cast<double>(static_cast<std::int64_t>(decimal::powersOfTen[scale_]));
  }
  const std::string text = fmt::format("{}e{}", unscaled(), -std::int64_t{scale_});
  double value = 0;
  const auto outcome = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool overflows = outcome.ec == std::errc::result_out_of_range && scale_ < 0;
  return overflows ? std::copysign(HUGE_VAL, unscaled() < 0 ? -1.0 : 1.0) : value;
}

std::ostream& operator<<(std::ostream& out, const Decimal& value) {
  return out << value.toString();
}

}  // namespace bennu
