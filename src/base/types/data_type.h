#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace bennu {

// Within each kind of type, a later one holds every value of an earlier one.
enum class TypeId : std::uint8_t {
  Null,  // Of the literal NULL, which fits every type.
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
};

// How values are held in memory. Kernels are written for these five, not for each SQL type.
enum class Physical : std::uint8_t {
  Int64,      // Whole numbers; BOOLEAN as 0 or 1; DATE and TIME as milliseconds since 1970.
  Double,     // A FLOAT is a double that a float can hold.
  Decimal,    // bennu::Decimal.
  Timestamp,  // bennu::Timestamp.
  Bytes,      // std::string_view. A CHAR has no trailing spaces.
};

struct DataType {
  static constexpr std::int8_t freeScale = -1;

  TypeId id = TypeId::Null;
  TypeId element = TypeId::Null;  // Of an ARRAY. The fields below then describe that.
  bool isUnsigned = false;
  std::int8_t scale = freeScale;
  std::int32_t length = 0;  // Characters, bytes or a DECIMAL's digits. Zero is no limit.

  constexpr DataType() = default;
  constexpr DataType(TypeId typeId) : id(typeId) {}  // NOLINT(*-explicit-constructor)
  [[nodiscard]] static DataType decimal(int precision, int scale);
  [[nodiscard]] static DataType arrayOf(DataType element) {
    element.element = std::exchange(element.id, TypeId::Array);
    return element;
  }
  // The type of its elements, if it is an array.
  [[nodiscard]] DataType scalarType() const { return isArray() ? elementType() : *this; }
  [[nodiscard]] DataType elementType() const {
    DataType type = *this;
    type.id = std::exchange(type.element, TypeId::Null);
    return type;
  }

  bool operator==(const DataType&) const = default;

  [[nodiscard]] bool isNull() const { return id == TypeId::Null; }
  [[nodiscard]] bool isIntegral() const { return id >= TypeId::TinyInt && id <= TypeId::BigInt; }
  [[nodiscard]] bool isFloating() const { return id == TypeId::Float || id == TypeId::Double; }
  [[nodiscard]] bool isNumber() const { return id >= TypeId::TinyInt && id <= TypeId::Double; }
  [[nodiscard]] bool isTemporal() const { return id >= TypeId::Time && id <= TypeId::Timestamp; }
  [[nodiscard]] bool isText() const { return id == TypeId::Char || id == TypeId::Varchar; }
  [[nodiscard]] bool isBinary() const { return id >= TypeId::Binary && id <= TypeId::Varbinary; }
  [[nodiscard]] bool isArray() const { return id == TypeId::Array; }
  [[nodiscard]] bool canBeElement() const { return id < TypeId::Json; }
  // Whether Phoenix gives the type a varying width, which lets a key column of it be NULL.
  [[nodiscard]] bool isVariableWidth() const;

  [[nodiscard]] Physical physical() const {
    if (id >= TypeId::Char) return Physical::Bytes;
    if (id == TypeId::Timestamp) return Physical::Timestamp;
    if (id == TypeId::Decimal) return Physical::Decimal;
    return isFloating() ? Physical::Double : Physical::Int64;
  }

  // For a type that is held as Int64: the bytes that its values need, and their range.
  [[nodiscard]] std::size_t integerWidth() const {
    if (id <= TypeId::TinyInt) return 1;
    if (id == TypeId::SmallInt) return 2;
    return id == TypeId::Integer ? 4 : 8;
  }
  [[nodiscard]] std::int64_t highest() const { return INT64_MAX >> (64 - 8 * integerWidth()); }
  [[nodiscard]] std::int64_t lowest() const { return isUnsigned ? 0 : -highest() - 1; }

  [[nodiscard]] std::string_view name() const;  // "DECIMAL"
  [[nodiscard]] std::string toSql() const;      // "DECIMAL(7, 2)"
  [[nodiscard]] int jdbcNumber() const;
  // The declared length, else the digits that a number of this type holds, else 0.
  [[nodiscard]] int precision() const;
};

// The type with this upper-case name or alias, with no length.
[[nodiscard]] std::optional<DataType> findType(std::string_view name);

struct NamedType {
  std::string_view name;
  DataType type;
  int jdbcNumber;
};

// Every type that a column can have, under its own name.
[[nodiscard]] std::span<const NamedType> allTypes();

using TypeList = std::span<const DataType>;

// The narrowest type that holds values of both, if they are of one kind.
[[nodiscard]] std::optional<DataType> widerType(const DataType& left, const DataType& right);

}  // namespace bennu
