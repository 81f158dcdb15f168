#include "interfaces/client/array_conversion.h"

#include "base/common/error.h"
#include "base/common/overloaded.h"
#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/postgres_text.h"

namespace bennu {

const Array::Element& Array::at(std::size_t index) const {
  if (index < 1 || index > size())
    fail(ErrorCode::PositionOutOfRange, "There is no element {}: the array has {}, counted from 1.",
         index, size());
  return elements_[index - 1];
}

void Array::failType() {
  fail(ErrorCode::TypeMismatch, "An element of the array does not fit the type that is asked for.");
}

namespace detail {
namespace {

TypedValue valueOf(const Array::Element& element) {
  return std::visit(
      Overloaded{
          [](std::monostate) { return TypedValue(); },
          [](bool value) { return TypedValue{TypeId::Boolean, Value::boolean(value)}; },
          [](std::int64_t value) { return TypedValue{TypeId::BigInt, Value(value)}; },
          [](double value) { return TypedValue{TypeId::Double, Value(value)}; },
          [](const Decimal& value) {
            return TypedValue{TypeId::Decimal, Value(decimal::withinLimits(value))};
          },
          [](const Timestamp& value) {
            return TypedValue{TypeId::Timestamp,
                              Value(calendar::fromNanos(calendar::toNanos(value)))};
          },
          [](const std::string& value) {
            if (!text::isValidUtf8(value))
              fail(ErrorCode::IllegalData, "The text of an array's element is not UTF-8.");
            return TypedValue{TypeId::Varchar, Value(value)};
          },
          [](const std::vector<std::byte>& value) {
            return TypedValue{
                TypeId::Varbinary,
                Value(std::string_view(reinterpret_cast<const char*>(value.data()), value.size()))};
          }},
      element);
}

Array::Element elementOf(const Value& value, const DataType& type) {
  if (value.isNull()) return {};
  if (type.id == TypeId::Boolean) return value.as<std::int64_t>() != 0;
  if (type.isTemporal() && type.physical() == Physical::Int64)
    return calendar::fromMillis(value.as<std::int64_t>());
  if (type.isFromPostgres() && !type.isTemporal())
    return postgres::formatText(value, type, postgres::defaultStyle());
  return withPhysical(type.physical(), [&]<typename T>() -> Array::Element {
    if constexpr (std::same_as<T, std::string_view>) {
      const auto bytes = std::as_bytes(std::span(value.as<T>()));
      return type.isText() ? Array::Element(std::string(value.as<T>()))
                           : std::vector(bytes.begin(), bytes.end());
    } else {
      return value.as<T>();
    }
  });
}

}  // namespace

TypedValue encodeArray(const Array& array) {
  DataType type;
  std::string bytes;
  for (const Array::Element& element : array.elements()) {
    const TypedValue each = valueOf(element);
    if (type.isNull()) type = each.type;
    if (!each.type.isNull() && each.type != type)
      fail(ErrorCode::TypeMismatch, "An array cannot mix {} and {}.", type.name(),
           each.type.name());
    arrays::append(bytes, DataType::arrayOf(type), each.value);
  }
  return {DataType::arrayOf(type), Value(bytes)};
}

Array decodeArray(std::string_view bytes, const DataType& type) {
  const VectorBuffer values = arrays::decode(bytes, type);
  std::vector<Array::Element> elements;
  for (std::size_t i = 0; i < values.size(); ++i)
    elements.push_back(elementOf(values.view(i).valueAt(0), type.elementType()));
  return elements;
}

}  // namespace detail
}  // namespace bennu
