#include "base/types/cast.h"

#include <charconv>
#include <cmath>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/json_text.h"
#include "base/types/postgres_casts.h"
#include "base/types/postgres_text.h"
#include "base/types/value_text.h"

namespace bennu {
namespace {

// The base of the converters. Each physical target type has one converter, with an overload for
// each physical source type. canCast() has already rejected the pairs that have no overload.
class Converter {
 public:
  Converter(const Cast& cast, VectorBuffer& out) : cast_(cast), out_(out) {}

 protected:
  [[nodiscard]] const Cast& cast() const { return cast_; }
  [[nodiscard]] const DataType& from() const { return cast_.from; }
  [[nodiscard]] const DataType& to() const { return cast_.to; }
  [[nodiscard]] bool isAssignment() const { return cast_.mode == CastMode::Assignment; }
  [[nodiscard]] bool isWidening() const { return cast_.mode == CastMode::Widening; }
  [[nodiscard]] VectorBuffer& out() const { return out_; }

  template <typename T>
  [[noreturn]] void refuse(const T& value, ErrorCode code, std::string_view problem,
                           std::string_view state = "") const {
    const std::string target =
        cast_.column.empty() ? to().toSql()
                             : fmt::format("column {}, of type {}", cast_.column, to().toSql());
    failAs(state, {}, code, "{} {} {}.", describeValue(Value(value), from()), problem, target);
  }

  template <typename T>
  [[noreturn]] void refuseRange(const T& value) const {
    refuse(value, isAssignment() ? ErrorCode::TypeMismatch : ErrorCode::IllegalData,
           "is out of range for", states::numericValueOutOfRange);
  }

  [[noreturn]] void refuseText(std::string_view value) const {
    refuse(value, ErrorCode::IllegalData, "cannot be read as");
  }

  [[nodiscard]] Decimal parseNumber(std::string_view value) const {
    const std::optional<Decimal> number = decimal::parse(text::trimWhitespace(value));
    if (!number) refuseText(value);
    return *number;
  }

 private:
  const Cast& cast_;
  VectorBuffer& out_;
};

class ToInt64 : public Converter {
 public:
  using Converter::Converter;
  using Result = std::int64_t;

  Result operator()(std::int64_t value) const {
    return to().id == TypeId::Boolean ? value != 0 : inRange(value, value);
  }

  Result operator()(double value) const {
    const double whole = std::round(value);
    if (std::isnan(whole) || whole < -0x1p63 || whole >= 0x1p63) refuseRange(value);
    if (isAssignment() && whole != value) refuseFraction(value);
    return inRange(static_cast<std::int64_t>(whole), value);
  }

  Result operator()(const Decimal& value) const {
    if (to().id == TypeId::Boolean) return value.unscaled() != 0;
    const Decimal whole = decimal::round(value, 0);
    if (isAssignment() && whole != value) refuseFraction(value);
    return integerInRange(whole, value);
  }

  Result operator()(const Timestamp& value) const {
    return inRange(calendar::toMillis(value), value);
  }

  Result operator()(std::string_view value) const {
    if (to().isTemporal()) return inRange(calendar::toMillis(calendar::parse(value)), value);
    if (to().id != TypeId::Boolean)
      return integerInRange(decimal::round(parseNumber(value), 0), value);
    const std::string word = text::toUpperAscii(text::trimWhitespace(value));
    if (word == "TRUE" || word == "T" || word == "1") return 1;
    if (word == "FALSE" || word == "F" || word == "0") return 0;
    refuseText(value);
  }

 private:
  template <typename T>
  [[nodiscard]] Result inRange(std::int64_t value, const T& source) const {
    if (value < lowest_ || value > highest_) refuseRange(source);
    return value;
  }

  template <typename T>
  [[nodiscard]] Result integerInRange(const Decimal& whole, const T& source) const {
    const std::optional<std::int64_t> value = decimal::toInt64(whole);
    if (!value) refuseRange(source);
    return inRange(*value, source);
  }

  template <typename T>
  [[noreturn]] void refuseFraction(const T& value) const {
    refuse(value, ErrorCode::TypeMismatch, "has a fraction, and does not fit");
  }

  std::int64_t lowest_ = to().lowest();
  std::int64_t highest_ = to().highest();
};

class ToDouble : public Converter {
 public:
  using Converter::Converter;
  using Result = double;

  Result operator()(std::int64_t value) const { return inRange(static_cast<double>(value), value); }
  Result operator()(double value) const { return inRange(value, value); }
  Result operator()(const Decimal& value) const { return inRange(value.toDouble(), value); }

  Result operator()(std::string_view value) const {
    std::string_view digits = text::trimWhitespace(value);
    if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error == std::errc::result_out_of_range) refuseRange(value);
    if (error != std::errc() || end != digits.end()) refuseText(value);
    return inRange(number, value);
  }

 private:
  template <typename T>
  [[nodiscard]] Result inRange(double value, const T& source) const {
    const double stored = to().id == TypeId::Float ? static_cast<float>(value) : value;
    const bool overflows = std::isinf(stored) && !std::isinf(value);
    if (isWidening()) return overflows ? value : stored;
    const bool underflows = stored == 0 && value != 0 && cast().style;
    if (overflows || underflows || (to().isUnsigned && stored < 0)) refuseRange(source);
    // A key cannot distinguish -0 from 0, so every column stores -0 as 0. An index then returns the
    // same value as its table.
    return isAssignment() ? stored + 0.0 : stored;
  }
};

class ToDecimal : public Converter {
 public:
  using Converter::Converter;
  using Result = Decimal;

  Result operator()(std::int64_t value) const { return fitted(Decimal(value), value); }
  Result operator()(const Decimal& value) const { return fitted(value, value); }
  Result operator()(std::string_view value) const { return fitted(parseNumber(value), value); }

  Result operator()(double value) const {
    const Decimal number = from().id == TypeId::Float
                               ? decimal::fromFloating(static_cast<float>(value))
                               : decimal::fromFloating(value);
    if (isWidening()) return number;
    if (!std::isfinite(value)) refuseRange(value);
    return fitted(decimal::withinLimits(number), value);
  }

  Result operator()(const Timestamp& value) const {
    return fitted(decimal::withoutTrailingZeros(Decimal(calendar::toNanos(value), 6)), value);
  }

 private:
  template <typename T>
  [[nodiscard]] Result fitted(const Decimal& value, const T& source) const {
    // A key cannot distinguish 1.50 from 1.5, so a column with no declared scale drops trailing
    // zeros too.
    if (to().length == 0) return isAssignment() ? decimal::withoutTrailingZeros(value) : value;
    const std::optional<Decimal> stored = decimal::fit(value, to().length, to().scale);
    if (!stored)
      refuse(source, ErrorCode::ValueTooLarge, "has too many whole digits for",
             states::numericValueOutOfRange);
    return *stored;
  }
};

class ToTimestamp : public Converter {
 public:
  using Converter::Converter;
  using Result = Timestamp;

  Result operator()(std::int64_t value) const {
    return inRange(calendar::fromMillis(value), value);
  }
  Result operator()(const Timestamp& value) const { return inRange(value, value); }
  Result operator()(std::string_view value) const { return inRange(calendar::parse(value), value); }
  Result operator()(double value) const = delete;

  Result operator()(const Decimal& millis) const {
    const std::optional<Decimal> nanos = decimal::fit(millis, decimal::maxDigits, 6);
    if (!nanos) refuseRange(millis);
    return inRange(calendar::fromNanos(nanos->unscaled()), millis);
  }

 private:
  template <typename T>
  [[nodiscard]] Result inRange(const Timestamp& value, const T& source) const {
    if (to().isUnsigned && value.seconds < 0) refuseRange(source);
    return value;
  }
};

class ToBytes : public Converter {
 public:
  using Converter::Converter;
  using Result = std::string_view;

  template <typename T>
  Result operator()(const T& value) const {
    return fittedText(out().keep(toText(value, from())));
  }

  Result operator()(std::string_view value) const {
    if (to().isArray()) return out().keep(convertedArray(value));
    if (to().id == TypeId::Json) return from().isText() ? out().keep(json::compact(value)) : value;
    if (from().isArray()) return fittedText(out().keep(toText(value, from())));
    if (to().isBinary()) return fittedBytes(value);
    if (from().isBinary() && !text::isValidUtf8(value)) refuseText(value);
    return fittedText(value);
  }

 private:
  [[nodiscard]] std::string convertedArray(std::string_view array) const {
    const Cast each{from().elementType(), to().elementType(), cast().mode, cast().column,
                    cast().style};
    const VectorBuffer elements = arrays::decode(array, from());
    VectorBuffer converted(each.to.physical());
    std::string result;
    for (std::size_t first = 0; first < elements.size(); first += batchRows) {
      applyCast(each, elements.view(first), std::min(batchRows, elements.size() - first),
                converted);
      result += arrays::encode(converted, to());
    }
    return result;
  }

  [[nodiscard]] Result fittedText(std::string_view value) const {
    const std::string_view cut =
        to().length > 0 ? text::firstCharacters(value, to().length) : value;
    const bool isChar = to().id == TypeId::Char;
    const bool dropsSpaces = isChar || cast().style;
    if (isAssignment() && cut.size() < (dropsSpaces ? text::trimRight(value) : value).size()) {
      refuse(value, ErrorCode::ValueTooLarge, "is too long for");
    }
    return isChar ? text::trimRight(cut) : cut;
  }

  [[nodiscard]] Result fittedBytes(std::string_view value) const {
    const auto length = static_cast<std::size_t>(to().length);
    if (length > 0 && value.size() > length) {
      if (isAssignment()) refuse(value, ErrorCode::ValueTooLarge, "is too long for");
      return isWidening() ? value : value.substr(0, length);
    }
    if (to().id != TypeId::Binary || value.size() >= length) return value;
    char* padded = out().allocateBytes(length);
    std::fill(std::ranges::copy(value, padded).out, padded + length, '\0');
    return {padded, length};
  }
};

template <typename Target>
void convertRows(const Cast& cast, const Vector& input, std::size_t count, VectorBuffer& out) {
  const Target convert(cast, out);
  auto* results = out.data<typename Target::Result>();
  withPhysical(input.physical, [&]<typename T>() {
    for (std::size_t row = 0; row < count; ++row) {
      if (input.isNull(row)) {
        out.setNull(row);
      } else if constexpr (std::invocable<Target, T>) {
        results[row] = convert(input.at<T>(row));
      }
    }
  });
}

// The second step of such a conversion fits its result to the length and the range of the target.
void convertInTwoSteps(const Cast& cast, const Vector& input, std::size_t count,
                       VectorBuffer& out) {
  const bool needsFitting = !cast.to.isFromPostgres() && cast.to.physical() != Physical::Timestamp;
  VectorBuffer converted(cast.to.physical());
  VectorBuffer& first = needsFitting ? converted : out;
  first.reset(count);
  for (std::size_t row = 0; row < count; ++row)
    first.setValue(row, input.isNull(row) ? Value() : postgres::convert(cast, input.valueAt(row)));
  if (!needsFitting) return;
  VectorBuffer fitted(cast.to.physical());
  applyCast({cast.to.unconstrained(), cast.to, cast.mode, cast.column, cast.style},
            converted.view(), count, fitted);
  out.reset();
  out.append(fitted.view(), count);
}

bool isExactNumber(const DataType& type) { return type.isIntegral() || type.id == TypeId::Decimal; }

}  // namespace

bool canCast(const DataType& from, const DataType& to, CastMode mode) {
  if (from.isNull() || widerType(from, to)) return true;
  if (to.isArray()) return from.isArray() && canCast(from.elementType(), to.elementType(), mode);
  if (from.isFromPostgres() || to.isFromPostgres())
    return postgres::allowsCast(from, to, mode) && (!to.isText() || mode == CastMode::Explicit);
  if (from.isText() && to.id == TypeId::Json) return true;
  if (from.isText() && (to.isTemporal() || to.isBinary())) return true;
  if (mode == CastMode::Widening) return false;
  if (from.isIntegral() && to.isTemporal()) return true;
  if (mode == CastMode::Assignment) return false;
  const auto actsAsNumber = [](const DataType& type) {
    return type.isTemporal() || type.id == TypeId::Boolean;
  };
  return from.isText() || to.isText() || (actsAsNumber(from) && isExactNumber(to)) ||
         (isExactNumber(from) && actsAsNumber(to));
}

bool canCast(const Cast& cast) {
  if (!cast.style) return canCast(cast.from, cast.to, cast.mode);
  if (cast.from.isArray() && cast.to.isArray())
    return canCast({cast.from.elementType(), cast.to.elementType(), cast.mode, {}, cast.style});
  return widerType(cast.from, cast.to) || postgres::allowsCast(cast.from, cast.to, cast.mode);
}

bool shiftsByZone(const Cast& cast) {
  return cast.style && !cast.style->zone.isUtc() && cast.from.isTemporal() &&
         cast.from.isInstant() != cast.to.isInstant();
}

bool isIdentity(const Cast& cast) {
  const DataType& from = cast.from;
  const DataType& to = cast.to;
  if (from.physical() != to.physical() || (to.isUnsigned && !from.isUnsigned)) return false;
  if (from == to && cast.mode != CastMode::Assignment) return true;
  if (from.isArray() && to.isArray())
    return isIdentity({from.elementType(), to.elementType(), cast.mode, {}, cast.style});
  if (postgres::isOwnConversion(cast)) {
    const bool keepsTime =
        from.isTemporal() && to.isTemporal() && to.id != TypeId::LocalDate && !shiftsByZone(cast);
    return (from.id == to.id || keepsTime) && (to.scale < 0 || to.scale == from.scale);
  }
  if (from.isArray() || to.id == TypeId::Json) return from == to;
  switch (to.physical()) {
    case Physical::Int64:
      return to.id == TypeId::Boolean ? from.id <= TypeId::Boolean
                                      : from.integerWidth() <= to.integerWidth();
    case Physical::Double: return cast.mode != CastMode::Assignment && from.id <= to.id;
    case Physical::Decimal: return cast.mode != CastMode::Assignment && to.length == 0;
    case Physical::Timestamp: return true;
    case Physical::Bytes: break;
  }
  if (from.isBinary() && to.isText()) return false;
  if (to.id == TypeId::Char && to.length == 0) return from.id == TypeId::Char;
  return from == to || (to.length == 0 && to.isVariableWidth());
}

void applyCast(const Cast& cast, const Vector& input, std::size_t count, VectorBuffer& out) {
  if (postgres::isOwnConversion(cast)) return convertInTwoSteps(cast, input, count, out);
  out.reset(count);
  switch (cast.to.physical()) {
    case Physical::Int64: return convertRows<ToInt64>(cast, input, count, out);
    case Physical::Double: return convertRows<ToDouble>(cast, input, count, out);
    case Physical::Decimal: return convertRows<ToDecimal>(cast, input, count, out);
    case Physical::Timestamp: return convertRows<ToTimestamp>(cast, input, count, out);
    case Physical::Bytes: return convertRows<ToBytes>(cast, input, count, out);
  }
}

Value applyCast(const Cast& cast, const Value& value) {
  VectorBuffer input(cast.from.physical());
  input.append(value);
  VectorBuffer out(cast.to.physical());
  applyCast(cast, input.view(), 1, out);
  return out.view().valueAt(0);
}

}  // namespace bennu
