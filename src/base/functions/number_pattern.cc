#include "base/functions/number_pattern.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using Text = std::string_view;

constexpr Text digitSymbols = "#0,.";
constexpr Text allDigits = "0123456789";

Text takeAll(Text& rest, Text symbols) {
  return takeBytes(rest, std::min(rest.find_first_not_of(symbols), rest.size()));
}

bool takePrefix(Text& rest, Text prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

Decimal roundedToEven(const Decimal& magnitude, int scale) {
  const Decimal down = decimal::round(magnitude, scale, decimal::Rounding::Floor);
  const bool isHalf = decimal::subtract(magnitude, down) == Decimal(5, scale + 1);
  return isHalf && down.unscaled() % 2 == 0 ? down : decimal::round(magnitude, scale);
}

Decimal shifted(const Decimal& value, int positions) {
  return decimal::withinLimits(Decimal(value.unscaled(), value.scale() - positions));
}

int exponentOf(const Decimal& value) {
  return decimal::digitCount(value.unscaled()) - value.scale() - 1;
}

}  // namespace

NumberPattern::NumberPattern(Text pattern) {
  Text rest = pattern;
  positive_.prefix = takeAffix(rest, true);
  const bool isValid = readDigits(takeAll(rest, digitSymbols));
  if (rest.starts_with("E0") && takePrefix(rest, "E")) exponentDigits_ = takeAll(rest, "0").size();
  positive_.suffix = takeAffix(rest, false);

  negative_ = {'-' + positive_.prefix, positive_.suffix};
  if (takePrefix(rest, ";") && !rest.empty()) {
    negative_.prefix = takeAffix(rest, true);
    takeAll(rest, "#0,.E");
    negative_.suffix = takeAffix(rest, false);
  }
  if (!isValid || !rest.empty() ||
      std::max(maxIntegerDigits_, maxFractionDigits_) >= decimal::maxScale) {
    fail(ErrorCode::IllegalData, "'{}' is not a number pattern, such as '#,##0.00'.",
         text::excerpt(pattern));
  }
}

std::string NumberPattern::takeAffix(Text& rest, bool endsAtDigits) {
  std::string affix;
  for (bool isQuoted = false; !rest.empty(); rest.remove_prefix(1)) {
    const char next = rest.front();
    if (next == '\'' && !rest.starts_with("''")) {
      isQuoted = !isQuoted;
      continue;
    }
    if (!isQuoted && (next == ';' || (endsAtDigits && digitSymbols.find(next) != Text::npos)))
      break;
    if (next == '\'') rest.remove_prefix(1);
    isPercent_ |= next == '%' && !isQuoted;
    affix += next;
  }
  return affix;
}

bool NumberPattern::readDigits(Text digits) {
  const Text whole = takeAll(digits, "#0,");
  minIntegerDigits_ = std::ranges::count(whole, '0');
  maxIntegerDigits_ = whole.size() - std::ranges::count(whole, ',');
  if (const std::size_t comma = whole.rfind(','); comma != Text::npos)
    groupSize_ = whole.size() - comma - 1;

  takePrefix(digits, ".");
  minFractionDigits_ = takeAll(digits, "0").size();
  maxFractionDigits_ = minFractionDigits_ + takeAll(digits, "#").size();
  return digits.empty() && maxIntegerDigits_ + maxFractionDigits_ > 0 && !whole.ends_with(',');
}

std::string NumberPattern::formatDigits(const Decimal& magnitude) const {
  const std::string plain = decimal::withoutTrailingZeros(magnitude).toString();
  const std::size_t point = std::min(plain.find('.'), plain.size());
  std::string whole(text::trimLeft(Text(plain).substr(0, point), "0"));
  std::string decimals = plain.substr(std::min(point + 1, plain.size()));
  if (decimals.size() < minFractionDigits_) decimals.resize(minFractionDigits_, '0');

  const bool needsZero = decimals.empty() || (minFractionDigits_ == 0 && maxIntegerDigits_ > 0);
  whole = fmt::format("{:0>{}}", whole, std::max<std::size_t>(minIntegerDigits_, needsZero));
  for (std::size_t at = whole.size(); groupSize_ > 0 && at > groupSize_;)
    whole.insert(at -= groupSize_, ",");
  return decimals.empty() ? whole : whole + '.' + decimals;
}

std::string NumberPattern::format(const Decimal& value) const {
  const Affixes& affixes = value.unscaled() < 0 ? negative_ : positive_;
  const Decimal magnitude =
      shifted(value.unscaled() < 0 ? decimal::negate(value) : value, isPercent_ ? 2 : 0);
  const auto decimals = static_cast<int>(maxFractionDigits_);
  if (exponentDigits_ == 0)
    return affixes.prefix + formatDigits(roundedToEven(magnitude, decimals)) + affixes.suffix;

  // If the pattern has optional integer digits, the exponent is a multiple of the maximum number of
  // integer digits, as in engineering notation.
  const auto exponentFor = [&](const Decimal& number) {
    const auto step = static_cast<int>(maxIntegerDigits_);
    if (number.unscaled() == 0) return 0;
    if (maxIntegerDigits_ > minIntegerDigits_)
      return calendar::floorDivide(exponentOf(number), step) * step;
    return exponentOf(number) + 1 - step;
  };
  const Decimal rounded = roundedToEven(magnitude, decimals - exponentFor(magnitude));
  const int exponent = exponentFor(rounded);
  return fmt::format("{}{}E{}{:0{}}{}", affixes.prefix, formatDigits(shifted(rounded, -exponent)),
                     exponent < 0 ? "-" : "", std::abs(exponent), exponentDigits_, affixes.suffix);
}

std::optional<Decimal> NumberPattern::parseBetween(Text text, const Affixes& affixes) const {
  if (!takePrefix(text, affixes.prefix)) return std::nullopt;
  std::string digits =
      absl::StrReplaceAll(takeAll(text, groupSize_ > 0 ? "0123456789," : allDigits), {{",", ""}});
  if (takePrefix(text, ".")) digits += fmt::format(".{}", takeAll(text, allDigits));
  if (digits.ends_with('.')) digits.pop_back();

  if (Text rest = text; takePrefix(rest, "E")) {
    const Text sign = takePrefix(rest, "-") ? "-" : "";
    if (const Text exponent = takeAll(rest, allDigits); !exponent.empty()) {
      digits += fmt::format("e{}{}", sign, exponent);
      text = rest;
    }
  }
  const std::optional<Decimal> number = decimal::parse(digits);
  if (!number || !takePrefix(text, affixes.suffix)) return std::nullopt;
  // Words may follow the number, but further digits mean that only a part of it has been read.
  if (text.find_first_of(allDigits) != Text::npos)
    fail(ErrorCode::IllegalData,
         "The number goes on with '{}', which its pattern does not allow for.",
         text::excerpt(text));
  return shifted(*number, isPercent_ ? -2 : 0);
}

std::optional<Decimal> NumberPattern::parse(Text text) const {
  const std::optional<Decimal> positive = parseBetween(text, positive_);
  const std::optional<Decimal> negative = parseBetween(text, negative_);
  const bool saysMore = negative_.prefix.size() + negative_.suffix.size() >
                        positive_.prefix.size() + positive_.suffix.size();
  return negative && (!positive || saysMore) ? decimal::negate(*negative) : positive;
}

}  // namespace bennu
