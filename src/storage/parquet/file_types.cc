#include "storage/parquet/file_types.h"

#include <algorithm>

#include "base/types/decimal_math.h"

namespace bennu {
namespace {

int integerDigitsOf(const DataType& type) {
  switch (type.id) {
    case TypeId::TinyInt: return 3;
    case TypeId::SmallInt: return 5;
    case TypeId::Integer: return 10;
    case TypeId::BigInt: return 19;
    default: return type.length - type.scale;
  }
}

int scaleOf(const DataType& type) { return type.id == TypeId::Decimal ? type.scale : 0; }

DataType widerNumber(const DataType& left, const DataType& right) {
  if (left.isFloating() || right.isFloating()) return TypeId::Double;
  if (left.isIntegral() && right.isIntegral())
    return integerDigitsOf(left) > integerDigitsOf(right) ? left : right;
  if (scaleOf(left) == DataType::freeScale || scaleOf(right) == DataType::freeScale)
    return TypeId::Decimal;
  const int scale = std::max(scaleOf(left), scaleOf(right));
  const int digits = std::max(integerDigitsOf(left), integerDigitsOf(right)) + scale;
  return digits > decimal::maxDigits ? DataType(TypeId::Decimal) : DataType::decimal(digits, scale);
}

bool holdsBytes(const DataType& type) {
  return type.isText() || type.isBinary() || type.id == TypeId::Json || type.id == TypeId::Uuid;
}

}  // namespace

std::optional<DataType> widerFieldType(const DataType& left, const DataType& right) {
  if (left == right) return left;
  if (left.isArray() && right.isArray()) {
    const std::optional<DataType> element = widerFieldType(left.elementType(), right.elementType());
    return element ? std::optional(DataType::arrayOf(*element)) : std::nullopt;
  }
  if (left.isNumber() && right.isNumber()) return widerNumber(left, right);
  if (left.isLocal() && right.isLocal()) return TypeId::LocalTimestamp;
  // A time of day is that time on 1 January 1970.
  const auto isTime = [](const DataType& type) {
    return type.isTemporal() || type.id == TypeId::LocalTime;
  };
  if (isTime(left) && isTime(right)) return TypeId::Timestamp;
  if (holdsBytes(left) && holdsBytes(right)) return TypeId::Varchar;
  return std::nullopt;
}

bool mayRound(const DataType& from, const DataType& to) {
  if (from == to || from.isArray() != to.isArray()) return false;
  if (from.isArray()) return mayRound(from.elementType(), to.elementType());
  if (from.isTemporal() && to.isTemporal())
    return from.physical() == Physical::Timestamp && to.physical() != Physical::Timestamp;
  if (!from.isNumber() || !to.isNumber()) return false;
  if (to.id == TypeId::Double) return from.id == TypeId::BigInt || from.id == TypeId::Decimal;
  if (from.isFloating() || to.isFloating()) return true;
  return scaleOf(to) != DataType::freeScale &&
         (scaleOf(from) == DataType::freeScale || scaleOf(from) > scaleOf(to));
}

}  // namespace bennu
