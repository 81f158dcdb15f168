// The values of the columns that a row's table does not have, which share the field
// dynamicValuesColumn.
//
// They are entries in ascending order of name. Each is its name, and then a field as in a row, with
// a code for its type in place of a column's id.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/schema/table.h"
#include "base/types/vector_buffer.h"

namespace bennu::dynamic_columns {

// The code keeps what decides how a value reads: its kind, and the scale of a DECIMAL.
[[nodiscard]] std::uint32_t codeOf(const DataType& type);
[[nodiscard]] DataType typeOf(std::uint32_t code);

// Requires a name above those that `entries` has.
void append(std::string& entries, std::string_view name, std::uint32_t code, const Vector& values,
            std::size_t row);

// The entries of `newer`, and those of `older` that it lacks.
[[nodiscard]] std::string merge(std::string_view older, std::string_view newer);

// Reads the entry `name` of `count` rows as `column`, whose id is the code of its type. A value of
// another type is converted as it would be to store it, or is error 203. `out` may borrow from the
// rows and from the column's default.
void read(const Vector& rows, std::size_t count, std::string_view name, const Column& column,
          VectorBuffer& out);

}  // namespace bennu::dynamic_columns
