#include "base/types/postgres_casts.h"

#include <cmath>

#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_value.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"
#include "base/types/postgres_text.h"
#include "base/types/postgres_types.h"

namespace bennu::postgres {
namespace {

bool isExact(const DataType& type) { return type.isIntegral() || type.id == TypeId::Decimal; }

Int128 roundedToScale(Int128 micros, int scale) {
  constexpr int digits = 6;
  if (scale < 0 || scale >= digits) return micros;
  const Int128 unit = decimal::powersOfTen[digits - scale];
  return (micros + (micros < 0 ? -unit : unit) / 2) / unit * unit;
}

Value withScale(Value value, const DataType& type) {
  if (type.scale < 0) return value;
  if (type.id == TypeId::LocalTime)
    return Value(static_cast<std::int64_t>(roundedToScale(value.as<std::int64_t>(), type.scale)));
  if (type.id == TypeId::Interval) {
    const Interval interval = intervals::decode(value.as<std::string_view>());
    return Value(intervals::encode(intervals::make(
        interval.months, interval.days, roundedToScale(interval.microseconds, type.scale))));
  }
  if (type.physical() != Physical::Timestamp || calendar::isInfinite(value.as<Timestamp>()))
    return value;
  return Value(
      calendar::fromMicros(roundedToScale(calendar::toMicros(value.as<Timestamp>()), type.scale)));
}

Value fromTemporal(Timestamp time, const DataType& from, const DataType& to, const TimeZone& zone,
                   bool isFromFile) {
  if (from.isInstant() != to.isInstant())
    time = to.isInstant() ? zone.toInstant(time) : zone.toLocal(time);
  if (to.id == TypeId::LocalTime) {
    // Parquet's time of day is read as a time on 1 January 1970, where 24:00 is the next midnight.
    const bool isEndOfDay =
        isFromFile && from.isInstant() && time == Timestamp(calendar::secondsPerDay, 0);
    return calendar::isInfinite(time)
               ? Value()
               : Value(isEndOfDay ? calendar::microsPerDay : calendar::microsOfDay(time));
  }
  if (to.id == TypeId::LocalDate) {
    // Parquet's greatest and least days stand for the infinities.
    const bool isExtreme = std::abs(calendar::daysOf(time)) >= INT32_MAX;
    return Value(calendar::startOfDay(isExtreme ? calendar::infinity(time.seconds > 0) : time));
  }
  return to.physical() == Physical::Timestamp ? Value(time) : Value(calendar::toMillis(time));
}

Value fromFloating(double value, const DataType& from, const DataType& to) {
  if (to.id == TypeId::Decimal)
    return parseText(fmt::format("{:.{}g}", value, from.id == TypeId::Float ? 6 : 15), to,
                     defaultStyle());
  const double whole = std::rint(value);
  if (std::isnan(whole) || whole < -0x1p63 || whole >= 0x1p63)
    failAs(states::numericValueOutOfRange, {}, ErrorCode::IllegalData, "{} is out of range for {}.",
           value, formatType(to));
  return Value(static_cast<std::int64_t>(whole));
}

Value roundedToInteger(const Decimal& value, const DataType& to) {
  if (const std::optional<std::int64_t> whole = decimal::toInt64(decimal::round(value, 0)))
    return Value(*whole);
  failAs(states::numericValueOutOfRange, {}, ErrorCode::IllegalData, "{} is out of range for {}.",
         value.toString(), formatType(to));
}

Value fromJsonb(std::string_view scalar, const DataType& to) {
  const bool isBoolean = scalar == "true" || scalar == "false";
  const bool isNumber = scalar.find_first_of("-0123456789") == 0;
  if (to.id == TypeId::Boolean ? !isBoolean : !isNumber)
    failAs(states::invalidParameterValue, {}, ErrorCode::IllegalData,
           "The JSON {} cannot be cast to {}.", text::excerpt(scalar), formatType(to));
  return to.isIntegral() ? roundedToInteger(Decimal(scalar), to)
                         : parseText(scalar, to, defaultStyle());
}

Value converted(const Cast& cast, const Value& value) {
  const DataType& from = cast.from;
  const DataType& to = cast.to;
  const Style& style = cast.style ? *cast.style : defaultStyle();
  if (from.id == to.id) return value;
  if (from.isText()) return parseText(value.as<std::string_view>(), to, style);
  if (to.isText() && from.id == TypeId::Boolean)
    return Value(value.as<std::int64_t>() != 0 ? "true" : "false");
  if (to.isText()) return Value(formatText(value, from, style));
  if (from.isTemporal())
    return fromTemporal(
        from.physical() == Physical::Timestamp ? value.as<Timestamp>()
                                               : calendar::fromMillis(value.as<std::int64_t>()),
        from, to, style.zone, /*isFromFile=*/!cast.style && cast.mode != CastMode::Explicit);
  if (from.isFloating()) return fromFloating(value.as<double>(), from, to);
  if (from.id == TypeId::Decimal) return roundedToInteger(value.as<Decimal>(), to);
  if (from.id == TypeId::LocalTime)
    return Value(intervals::encode({.microseconds = value.as<std::int64_t>()}));
  const auto bytes = value.as<std::string_view>();
  if (from.id == TypeId::Interval)
    return Value(calendar::microsOfDay(
        calendar::fromMicros(intervals::decode(bytes).microseconds % calendar::microsPerDay)));
  if (to.id == TypeId::Uuid) return parseText(text::toHex(bytes), to, style);
  if (to.id == TypeId::Jsonb) return Value(json::canonical(json::compact(bytes)));
  return to.id == TypeId::Json || to.isBinary() ? value : fromJsonb(bytes, to);
}

}  // namespace

bool isOwnConversion(const Cast& cast) {
  const DataType& from = cast.from;
  const DataType& to = cast.to;
  if (from.isNull() || (from.isArray() && to.isArray())) return false;
  if (from.isFromPostgres() || to.isFromPostgres() || (to.id == TypeId::Timestamp && to.scale >= 0))
    return true;
  if (!cast.style) return false;
  return from.isText() != to.isText() || (from.isFloating() && isExact(to)) ||
         (from.id == TypeId::Decimal && to.isIntegral());
}

Value convert(const Cast& cast, const Value& value) {
  const Value result = converted(cast, value);
  return result.isNull() ? result : withScale(result, cast.to);
}

bool allowsCast(const DataType& from, const DataType& to, CastMode mode) {
  const auto isPair = [&](TypeId one, TypeId other) {
    return (from.id == one && to.id == other) || (from.id == other && to.id == one);
  };
  if (from.isText() && (to.isFromPostgres() || to.isTemporal() || to.isJson())) return true;
  if (isPair(TypeId::Json, TypeId::Jsonb) || (from.isBinary() && to.id == TypeId::Uuid))
    return true;
  if (mode == CastMode::Widening) return false;
  if (to.isText() || isPair(TypeId::LocalTime, TypeId::Interval)) return true;
  if (to.id == TypeId::LocalTime && from.isTemporal() && from.id != TypeId::LocalDate) return true;
  if (mode == CastMode::Assignment) return false;
  return from.isText() || isPair(TypeId::Boolean, TypeId::Integer) ||
         (from.id == TypeId::Jsonb && (to.isNumber() || to.id == TypeId::Boolean));
}

}  // namespace bennu::postgres
