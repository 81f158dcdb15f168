// Maps Bennu's types to PostgreSQL's, and back.
#pragma once

#include <bennu/dialect.h>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/types/data_type.h"

namespace bennu::postgres {

using Oid = std::uint32_t;

// One scalar type, as pg_type lists it.
struct Type {
  Oid oid;
  Oid arrayOid;              // This is zero if the type has no array.
  std::string_view name;     // For example, "int4".
  std::string_view sqlName;  // For example, "integer".
  std::int16_t size;         // The size in bytes, or -1 if it varies.
  char category;
  DataType type;
};

[[nodiscard]] std::span<const Type> types();

// Returns the entry of a type, or of its elements if it is an array.
[[nodiscard]] const Type& entryOf(const DataType& type);
[[nodiscard]] Oid oidOf(const DataType& type);
// Returns the type in which a client gets the values. In Phoenix's dialect a CHAR has no padding,
// and so is sent as a VARCHAR.
[[nodiscard]] inline DataType sentTypeOf(DataType type, Dialect dialect) {
  TypeId& scalar = type.isArray() ? type.element : type.id;
  if (scalar == TypeId::Char && dialect == Dialect::Phoenix) scalar = TypeId::Varchar;
  return type;
}
// Returns the type modifier, which holds a length, a precision and a scale. It is -1 if there is
// none.
[[nodiscard]] std::int32_t modifierOf(const DataType& type);

// These return nullopt if Bennu has no such type. The name may be in any case.
[[nodiscard]] std::optional<DataType> typeWithOid(Oid oid);
[[nodiscard]] std::optional<DataType> findType(std::string_view name);

// Returns whether PostgreSQL has a type of this name that Bennu lacks.
[[nodiscard]] bool isUnsupportedType(std::string_view name);

// Returns a type's name in SQL, such as "numeric(10,2)[]", as format_type() does.
[[nodiscard]] std::string formatType(Oid oid, std::int32_t modifier = -1);
[[nodiscard]] inline std::string formatType(const DataType& type) {
  return formatType(oidOf(type), modifierOf(type));
}

}  // namespace bennu::postgres
