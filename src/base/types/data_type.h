#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace bennu {

// The order matters: within each family of types up to Array, a later type is wider than an earlier
// type. Dynamic columns store these numbers, so a new type goes at the end.
enum class TypeId : std::uint8_t {
  Null,  // The type of the literal NULL, which converts to every type.
  Boolean,
  TinyInt,
  SmallInt,
  Integer,
  BigInt,
  Decimal,
  Float,
  Double,
  Time,
  Date,
  Timestamp,
  Char,
  Varchar,
  Binary,
  VarbinaryEncoded,
  Varbinary,
  Json,
  Array,
  LocalDate,       // PostgreSQL's DATE: a day, with no time and no zone.
  LocalTimestamp,  // PostgreSQL's TIMESTAMP: what a clock shows, with no zone.
  LocalTime,       // PostgreSQL's TIME: a time of day.
  Interval,
  Uuid,
  Jsonb,
};

// PostgreSQL has several types whose values Bennu holds in the same way. A domain tells them apart.
enum class Domain : std::uint8_t {
  None,
  // These are domains of VARCHAR.
  Unknown,  // A quoted literal, which takes its type from its place.
  Varchar,  // VARCHAR with no length, as opposed to TEXT.
  Name,
  InternalChar,
  Void,
  // This is a domain of JSON: an object that has a member for each field.
  Record,
  // This is a domain of an array, whose subscripts start at 0 and whose text has no braces.
  Vector,
  // These are domains of BIGINT. A Tid has a block above 16 bits of offset. The text of each after
  // Oid is the name of an object.
  Tid,
  Oid,
  RegClass,
  RegType,
  RegProc,
  RegNamespace,
  RegRole,
};

// The in-memory representation of values. Kernels are written for these five physical types, not
// for each SQL type.
enum class Physical : std::uint8_t {
  // Integers, BOOLEAN as 0 or 1, DATE, TIME and LOCAL_DATE as milliseconds since 1970, and
  // LOCAL_TIME as microseconds since midnight.
  Int64,
  Double,     // DOUBLE and FLOAT. A FLOAT is held as a double that a float can represent.
  Decimal,    // bennu::Decimal.
  Timestamp,  // bennu::Timestamp.
  Bytes,      // std::string_view. A CHAR has no trailing spaces.
};

// An SQL type, with its length, scale and signedness.
struct DataType {
  // The scale of a type that declares none.
  static constexpr std::int8_t freeScale = -1;

  TypeId id = TypeId::Null;
  // The element type of an ARRAY. For an ARRAY, the fields below describe the elements.
  TypeId element = TypeId::Null;
  bool isUnsigned = false;
  // The decimal places of a DECIMAL, or of the seconds of a time.
  std::int8_t scale = freeScale;
  // The maximum number of characters, bytes or DECIMAL digits. Zero means no limit.
  std::int32_t length = 0;
  Domain domain = Domain::None;

  constexpr DataType() = default;
  constexpr DataType(TypeId typeId) : id(typeId) {}  // NOLINT(*-explicit-constructor)
  constexpr DataType(TypeId typeId, Domain typeDomain) : id(typeId), domain(typeDomain) {}
  [[nodiscard]] static DataType decimal(int precision, int scale);
  [[nodiscard]] static DataType arrayOf(DataType element) {
    element.element = std::exchange(element.id, TypeId::Array);
    return element;
  }
  // Returns the element type of an array, or this type itself if it is not an array.
  [[nodiscard]] DataType scalarType() const { return isArray() ? elementType() : *this; }
  [[nodiscard]] DataType elementType() const {
    DataType type = *this;
    type.id = std::exchange(type.element, TypeId::Null);
    if (domain == Domain::Vector)
      type.domain = element == TypeId::BigInt ? Domain::Oid : Domain::None;
    return type;
  }

  bool operator==(const DataType&) const = default;

  [[nodiscard]] bool isNull() const { return id == TypeId::Null; }
  [[nodiscard]] bool isIntegral() const { return id >= TypeId::TinyInt && id <= TypeId::BigInt; }
  [[nodiscard]] bool isFloating() const { return id == TypeId::Float || id == TypeId::Double; }
  [[nodiscard]] bool isNumber() const { return id >= TypeId::TinyInt && id <= TypeId::Double; }
  // An instant is the same everywhere, whereas a local date or timestamp depends on a time zone.
  [[nodiscard]] bool isInstant() const { return id >= TypeId::Time && id <= TypeId::Timestamp; }
  [[nodiscard]] bool isLocal() const {
    return id == TypeId::LocalDate || id == TypeId::LocalTimestamp;
  }
  [[nodiscard]] bool isTemporal() const { return isInstant() || isLocal(); }
  [[nodiscard]] bool isJson() const { return id == TypeId::Json || id == TypeId::Jsonb; }
  // Returns whether Phoenix lacks the type, so that it has PostgreSQL's text in both dialects.
  [[nodiscard]] bool isFromPostgres() const { return id > TypeId::Array; }
  [[nodiscard]] bool isUnknown() const { return domain == Domain::Unknown && !isArray(); }
  // Returns whether a value has no type yet: it is NULL or a quoted literal.
  [[nodiscard]] bool isUntyped() const { return isNull() || isUnknown(); }
  [[nodiscard]] bool namesObject() const { return domain > Domain::Oid; }
  [[nodiscard]] bool isText() const { return id == TypeId::Char || id == TypeId::Varchar; }
  [[nodiscard]] bool isBinary() const { return id >= TypeId::Binary && id <= TypeId::Varbinary; }
  [[nodiscard]] bool isArray() const { return id == TypeId::Array; }
  [[nodiscard]] bool canBeElement() const { return id != TypeId::Json && id != TypeId::Array; }
  // Returns whether the type has a variable width in Phoenix, which allows a key column of the type
  // to be NULL.
  [[nodiscard]] bool isVariableWidth() const;

  [[nodiscard]] Physical physical() const {
    if (id == TypeId::LocalDate || id == TypeId::LocalTime) return Physical::Int64;
    if (id == TypeId::Timestamp || id == TypeId::LocalTimestamp) return Physical::Timestamp;
    if (id >= TypeId::Char) return Physical::Bytes;
    if (id == TypeId::Decimal) return Physical::Decimal;
    return isFloating() ? Physical::Double : Physical::Int64;
  }

  // Returns the number of bytes that a value needs. This function, highest() and lowest() apply
  // only to types that are held as Int64.
  [[nodiscard]] std::size_t integerWidth() const {
    if (id <= TypeId::TinyInt) return 1;
    if (id == TypeId::SmallInt) return 2;
    return id == TypeId::Integer ? 4 : 8;
  }
  [[nodiscard]] std::int64_t highest() const { return INT64_MAX >> (64 - 8 * integerWidth()); }
  [[nodiscard]] std::int64_t lowest() const { return isUnsigned ? 0 : -highest() - 1; }

  // Returns the type that a result has: a quoted literal that has found no other type is text.
  [[nodiscard]] DataType settled() const { return isUnknown() ? TypeId::Varchar : *this; }

  // Returns the type with no length, scale or domain.
  [[nodiscard]] DataType unconstrained() const {
    return isArray() ? arrayOf(element) : DataType(id);
  }

  [[nodiscard]] std::string_view name() const;  // For example, "DECIMAL".
  [[nodiscard]] std::string toSql() const;      // For example, "DECIMAL(7, 2)".
  [[nodiscard]] int jdbcNumber() const;
  // Returns the declared length if there is one. Otherwise returns the number of digits that a
  // numeric type holds, or 0 for any other type.
  [[nodiscard]] int precision() const;
};

// Looks up a type by its upper-case name or alias. The result has no length.
[[nodiscard]] std::optional<DataType> findType(std::string_view name);

struct NamedType {
  std::string_view name;
  DataType type;
  int jdbcNumber;
};

// Returns every scalar type that a column can have, under its canonical name.
[[nodiscard]] std::span<const NamedType> allTypes();

using TypeList = std::span<const DataType>;

// Returns the narrowest common type of `left` and `right`, or nullopt if they belong to different
// families of types.
[[nodiscard]] std::optional<DataType> widerType(const DataType& left, const DataType& right);

}  // namespace bennu
