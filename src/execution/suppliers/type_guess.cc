#include "execution/suppliers/type_guess.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>
#include <algorithm>
#include <charconv>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "execution/copy/field_reader.h"

namespace bennu {
namespace {

// Every number of this many digits comes back unchanged from a double.
constexpr int digitsInDouble = 15;
constexpr int digitsInBigInt = 18;
// Numbers with more decimal places than this are more likely measured or computed than counted.
constexpr int maxFixedScale = 9;

bool takeCharacter(std::string_view& text, char wanted) {
  const bool isThere = text.starts_with(wanted);
  text.remove_prefix(isThere ? 1 : 0);
  return isThere;
}

// A number, written again in the plain style.
struct PlainNumber {
  std::string text;
  int wholeDigits = 0;
  int scale = 0;
  bool hasExponent = false;
};

// A leading zero or plus sign marks a code, such as a telephone number, which a number would
// change.
std::optional<PlainNumber> plainNumberOf(std::string_view text, NumberStyle style) {
  const bool hasDecimalComma = style == NumberStyle::DecimalComma;
  PlainNumber number{takeCharacter(text, '-') ? "-" : ""};
  std::string_view digits = text::takeDigits(text);
  if (digits.size() > 1 && digits.front() == '0') return std::nullopt;
  const bool mayBeGrouped =
      style != NumberStyle::Plain && !digits.empty() && digits.size() <= 3 && digits != "0";
  while (true) {
    number.text += digits;
    number.wholeDigits += static_cast<int>(digits.size());
    if (!mayBeGrouped || !takeCharacter(text, hasDecimalComma ? '.' : ',')) break;
    digits = text::takeDigits(text);
    if (digits.size() != 3) return std::nullopt;
  }
  if (takeCharacter(text, hasDecimalComma ? ',' : '.')) {
    digits = text::takeDigits(text);
    if (digits.empty()) return std::nullopt;
    number.text.append(".").append(digits);
    number.scale = static_cast<int>(digits.size());
  }
  static const re2::LazyRE2 exponent{R"([eE][-+]?\d{1,3})"};
  number.hasExponent = !text.empty();
  if (number.wholeDigits + number.scale == 0 ||
      (number.hasExponent && !RE2::FullMatch(text, *exponent)))
    return std::nullopt;
  number.text += text;
  return number;
}

bool isNonFinite(std::string_view text) {
  takeCharacter(text, '-');
  return text::equalsIgnoringCase(text, "NaN") || text::equalsIgnoringCase(text, "Inf") ||
         text::equalsIgnoringCase(text, "Infinity");
}

template <typename Number>
std::optional<Number> parsedAs(const std::string& text) {
  Number number{};
  return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc()
             ? std::optional(number)
             : std::nullopt;
}

std::optional<Decimal> exactDecimalOf(const PlainNumber& number) try {
  const std::string_view digits = text::trimLeft(number.text, "-0.");
  const auto count =
      std::ranges::count_if(digits.substr(0, digits.find_first_of("eE")), absl::ascii_isdigit);
  return count <= decimal::maxDigits ? decimal::parse(number.text) : std::nullopt;
} catch (const SQLException&) {
  return std::nullopt;
}

}  // namespace

void TypeGuess::Numbers::add(std::string_view text, NumberStyle style) {
  const std::optional<PlainNumber> number = plainNumberOf(text, style);
  if (!number) {
    fit = isNonFinite(text);
    hasExponent = true;
    fitDecimal = false;
    return;
  }
  hasFinite = true;
  hasExponent |= number->hasExponent;
  wholeDigits = std::max(wholeDigits, number->wholeDigits);
  scale = std::max(scale, number->scale);
  if (number->wholeDigits > digitsInBigInt)
    fitBigInt &= parsedAs<std::int64_t>(number->text).has_value();
  const bool isShort = number->wholeDigits + number->scale <= digitsInDouble;
  if (isShort && !number->hasExponent) return;
  const std::optional<Decimal> exact = exactDecimalOf(*number);
  const std::optional<double> nearest = parsedAs<double>(number->text);
  fitDecimal &= exact.has_value();
  // A number too large for a DECIMAL can only have been a double.
  fitDouble &=
      nearest &&
      (isShort || (exact ? decimal::fromFloating(*nearest) == *exact : number->hasExponent));
}

void TypeGuess::Numbers::merge(const Numbers& other) {
  fit &= other.fit;
  hasFinite |= other.hasFinite;
  hasExponent |= other.hasExponent;
  fitBigInt &= other.fitBigInt;
  fitDouble &= other.fitDouble;
  fitDecimal &= other.fitDecimal;
  wholeDigits = std::max(wholeDigits, other.wholeDigits);
  scale = std::max(scale, other.scale);
}

DataType TypeGuess::Numbers::type() const {
  if (!fit || !hasFinite) return TypeId::Varchar;
  if (!hasExponent && scale == 0) return fitBigInt ? TypeId::BigInt : TypeId::Varchar;
  if (!hasExponent && scale <= maxFixedScale && wholeDigits + scale <= decimal::maxDigits)
    return DataType::decimal(
        wholeDigits + scale <= digitsInBigInt ? digitsInBigInt : decimal::maxDigits, scale);
  if (fitDouble) return TypeId::Double;
  return fitDecimal ? TypeId::Decimal : TypeId::Varchar;
}

TypeGuess::TypeGuess(const std::string& datePattern) : dates_(datePattern) {
  dates_.allowAmbiguity();
}

void TypeGuess::add(std::string_view text, bool isString) {
  text = trimmedField(text);
  if (text.empty()) return;
  hasValue_ = true;
  areBooleans_ =
      areBooleans_ && !isString &&
      (text::equalsIgnoringCase(text, "true") || text::equalsIgnoringCase(text, "false"));
  for (std::size_t style = 0; style < numbers_.size(); ++style) {
    numbers_[style].fit &= !isString;
    if (numbers_[style].fit) numbers_[style].add(text, static_cast<NumberStyle>(style));
  }
  static const re2::LazyRE2 timeOfDay{R"(([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?)"};
  areTimesOfDay_ = areTimesOfDay_ && RE2::FullMatch(text, *timeOfDay);
  if (areDates_) addTime(text);
}

void TypeGuess::addTime(std::string_view text) try {
  areDates_ = dates_.hasPattern() || !std::ranges::all_of(text, absl::ascii_isdigit);
  if (!areDates_) return;
  const Timestamp time = dates_.read(text, /*mayBeTimeOnly=*/false);
  orders_.add(dates_.takeOrders());
  const std::size_t colon = text.find(':');
  hasTime_ |= colon != std::string_view::npos || calendar::microsOfDay(time) != 0;
  needsInstant_ |= time.nanos % calendar::nanosPerMicro != 0 ||
                   text.find_first_of("+-ZzUuGg", colon) != std::string_view::npos;
} catch (const SQLException&) {
  areDates_ = false;
}

void TypeGuess::merge(const TypeGuess& other) {
  hasValue_ |= other.hasValue_;
  areBooleans_ &= other.areBooleans_;
  for (std::size_t style = 0; style < numbers_.size(); ++style)
    numbers_[style].merge(other.numbers_[style]);
  areTimesOfDay_ &= other.areTimesOfDay_;
  areDates_ &= other.areDates_;
  hasTime_ |= other.hasTime_;
  needsInstant_ |= other.needsInstant_;
  orders_.add(other.orders_);
}

DataType TypeGuess::type(NumberStyle style) const {
  if (!hasValue_) return TypeId::Varchar;
  if (areBooleans_) return TypeId::Boolean;
  if (areTimesOfDay_) return TypeId::LocalTime;
  if (!areDates_) return numbers_.at(static_cast<std::size_t>(style)).type();
  if (needsInstant_) return TypeId::Timestamp;
  return hasTime_ ? TypeId::LocalTimestamp : TypeId::LocalDate;
}

}  // namespace bennu
