#include "base/types/data_type.h"

#include <bennu/metadata.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/types/decimal_math.h"

namespace bennu {
namespace {

constexpr DataType unsignedForm(TypeId id) {
  DataType type(id);
  type.isUnsigned = true;
  return type;
}

constexpr auto namedTypes = std::to_array<NamedType>({
    {"BOOLEAN", TypeId::Boolean, Types::Boolean},
    {"TINYINT", TypeId::TinyInt, Types::TinyInt},
    {"SMALLINT", TypeId::SmallInt, Types::SmallInt},
    {"INTEGER", TypeId::Integer, Types::Integer},
    {"BIGINT", TypeId::BigInt, Types::BigInt},
    {"DECIMAL", TypeId::Decimal, Types::Decimal},
    {"FLOAT", TypeId::Float, Types::Float},
    {"DOUBLE", TypeId::Double, Types::Double},
    {"TIME", TypeId::Time, Types::Time},
    {"DATE", TypeId::Date, Types::Date},
    {"TIMESTAMP", TypeId::Timestamp, Types::Timestamp},
    {"CHAR", TypeId::Char, Types::Char},
    {"VARCHAR", TypeId::Varchar, Types::Varchar},
    {"BINARY", TypeId::Binary, Types::Binary},
    {"VARBINARY", TypeId::Varbinary, Types::Varbinary},
    {"VARBINARY_ENCODED", TypeId::VarbinaryEncoded, Types::VarbinaryEncoded},
    {"JSON", TypeId::Json, Types::Json},
    {"JSONB", TypeId::Jsonb, Types::Jsonb},
    {"LOCAL_DATE", TypeId::LocalDate, Types::LocalDate},
    {"LOCAL_TIME", TypeId::LocalTime, Types::LocalTime},
    {"LOCAL_TIMESTAMP", TypeId::LocalTimestamp, Types::LocalTimestamp},
    {"INTERVAL", TypeId::Interval, Types::Interval},
    {"UUID", TypeId::Uuid, Types::Uuid},
    {"UNSIGNED_TINYINT", unsignedForm(TypeId::TinyInt), Types::UnsignedTinyInt},
    {"UNSIGNED_SMALLINT", unsignedForm(TypeId::SmallInt), Types::UnsignedSmallInt},
    {"UNSIGNED_INT", unsignedForm(TypeId::Integer), Types::UnsignedInt},
    {"UNSIGNED_LONG", unsignedForm(TypeId::BigInt), Types::UnsignedLong},
    {"UNSIGNED_FLOAT", unsignedForm(TypeId::Float), Types::UnsignedFloat},
    {"UNSIGNED_DOUBLE", unsignedForm(TypeId::Double), Types::UnsignedDouble},
    {"UNSIGNED_TIME", unsignedForm(TypeId::Time), Types::UnsignedTime},
    {"UNSIGNED_DATE", unsignedForm(TypeId::Date), Types::UnsignedDate},
    {"UNSIGNED_TIMESTAMP", unsignedForm(TypeId::Timestamp), Types::UnsignedTimestamp},
});

constexpr auto aliases = std::to_array<std::pair<std::string_view, TypeId>>({
    {"INT", TypeId::Integer},
    {"TEXT", TypeId::Varchar},
    {"STRING", TypeId::Varchar},
    {"CHARACTER", TypeId::Char},
    {"CHARACTER VARYING", TypeId::Varchar},
    {"CHAR VARYING", TypeId::Varchar},
    {"DEC", TypeId::Decimal},
    {"REAL", TypeId::Float},
    {"DOUBLE PRECISION", TypeId::Double},
    {"NUMERIC", TypeId::Decimal},
    {"BLOB", TypeId::Varbinary},
    {"BOOL", TypeId::Boolean},
    {"INT2", TypeId::SmallInt},
    {"INT4", TypeId::Integer},
    {"INT8", TypeId::BigInt},
    {"FLOAT4", TypeId::Float},
    {"FLOAT8", TypeId::Double},
    {"BPCHAR", TypeId::Varchar},
    {"BYTEA", TypeId::Varbinary},
    {"TIMESTAMPTZ", TypeId::Timestamp},

});

constexpr std::string_view arraySuffix = " ARRAY";

const NamedType& entryOf(const DataType& type) {
  static constexpr NamedType nullType{"NULL", TypeId::Null, Types::Null};
  const auto* entry = std::ranges::find_if(namedTypes, [&](const NamedType& named) {
    return named.type.id == type.id && named.type.isUnsigned == type.isUnsigned;
  });
  return entry == namedTypes.end() ? nullType : *entry;
}

}  // namespace

DataType DataType::decimal(int precision, int scale) {
  DataType type(TypeId::Decimal);
  type.length = precision;
  type.scale = static_cast<std::int8_t>(scale);
  return type;
}

bool DataType::isVariableWidth() const {
  return id == TypeId::Decimal || id == TypeId::Varchar ||
         (id >= TypeId::VarbinaryEncoded && id <= TypeId::Array) || id == TypeId::Jsonb;
}

std::string_view DataType::name() const {
  if (!isArray()) return entryOf(*this).name;
  // The map is never destroyed, because a connection in a static variable may outlive any other
  // static object.
  static const auto* const arrayNames = [] {
    auto* names = new std::map<std::string_view, std::string>{{"NULL", "ARRAY"}};
    for (const NamedType& named : namedTypes)
      (*names)[named.name] = fmt::format("{}{}", named.name, arraySuffix);
    return names;
  }();
  return arrayNames->at(elementType().name());
}

int DataType::jdbcNumber() const {
  return isArray() ? Types::ArrayBase + elementType().jdbcNumber() : entryOf(*this).jdbcNumber;
}

std::string DataType::toSql() const {
  if (isArray()) return elementType().toSql().append(arraySuffix);
  if (id != TypeId::Decimal && scale >= 0)
    return fmt::format("{}({})", id == TypeId::Timestamp ? "TIMESTAMPTZ" : name(), scale);
  if (length == 0) return std::string(name());
  if (id == TypeId::Decimal) return fmt::format("{}({}, {})", name(), length, scale);
  return fmt::format("{}({})", name(), length);
}

int DataType::precision() const {
  if (length > 0) return length;
  if (isIntegral()) return decimal::digitCount(highest());
  if (id == TypeId::Decimal) return decimal::maxDigits;
  if (id == TypeId::Float) return 7;
  return id == TypeId::Double ? 15 : 0;
}

std::optional<DataType> findType(std::string_view name) {
  if (name.ends_with(arraySuffix)) {
    const std::optional<DataType> element =
        findType(name.substr(0, name.size() - arraySuffix.size()));
    return element ? std::optional(DataType::arrayOf(*element)) : std::nullopt;
  }
  for (const NamedType& named : namedTypes) {
    if (named.name == name) return named.type;
  }
  for (const auto& [alias, id] : aliases) {
    if (alias == name) return id;
  }
  return std::nullopt;
}

std::span<const NamedType> allTypes() { return namedTypes; }

std::optional<DataType> widerType(const DataType& left, const DataType& right) {
  if (left == right || right.isNull()) return left;
  if (left.isNull()) return right;
  if (left.isUnknown()) return right.unconstrained();
  if (right.isUnknown()) return left.unconstrained();
  if (left.isArray() && right.isArray()) {
    const std::optional<DataType> element = widerType(left.elementType(), right.elementType());
    return element ? std::optional(DataType::arrayOf(*element)) : std::nullopt;
  }
  const TypeId wider = std::max(left.id, right.id);
  if (left.isNumber() && right.isNumber()) {
    // A FLOAT cannot represent every INTEGER.
    const bool needsDouble = wider == TypeId::Float && left.id != right.id;
    return needsDouble ? TypeId::Double : wider;
  }
  if (left.isInstant() != right.isInstant() && left.isTemporal() && right.isTemporal())
    return TypeId::Timestamp;
  if ((left.isTemporal() && right.isTemporal()) ||
      (left.id == right.id && !left.isText() && !left.isBinary()))
    return wider;
  if (left.isText() && right.isText()) return TypeId::Varchar;
  if (left.isBinary() && right.isBinary()) return TypeId::Varbinary;
  return std::nullopt;
}

}  // namespace bennu
