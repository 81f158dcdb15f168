// Encodes the values of dynamic columns, which a view or a statement declares and the base table
// lacks. All of a row's dynamic columns share one field, whose id is dynamicValuesColumn.
//
// That field holds entries in ascending order of name. Each entry is a name followed by a field
// that is encoded as in a row, except that a type code takes the place of the column id.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/schema/table.h"
#include "base/types/vector_buffer.h"

namespace bennu::dynamic_columns {

// Convert between a type and its code. The code keeps only what is needed to decode a value: the
// type id, the element type of an array, and the scale of a DECIMAL.
[[nodiscard]] std::uint32_t codeOf(const DataType& type);
[[nodiscard]] DataType typeOf(std::uint32_t code);

// Appends an entry. Requires that `name` sorts after every name that is already in `entries`.
void append(std::string& entries, std::string_view name, std::uint32_t code, const Vector& values,
            std::size_t row);

// Returns the entries of `newer`, together with the entries of `older` whose names `newer` lacks.
[[nodiscard]] std::string merge(std::string_view older, std::string_view newer);

// Reads the entry called `name` from each of `count` rows into `out`, as values of `column`. The id
// of `column` must be the code of its type. A value that was written with another type is converted
// by an assignment cast, and TypeMismatch is thrown if there is no such cast. `out` may borrow from
// the rows and from the column's default.
void read(const Vector& rows, std::size_t count, std::string_view name, const Column& column,
          VectorBuffer& out);

}  // namespace bennu::dynamic_columns
