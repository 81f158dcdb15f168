// Encodes and decodes the stored values of rows. A value is the row's write time, followed by a
// field for each column that has been written, in ascending order of column id. A field can be
// skipped without knowing its column, so adding or dropping a column rewrites no rows. Decoding
// throws Corruption if a value is malformed.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/common/bytes.h"
#include "base/schema/table.h"
#include "base/types/vector_buffer.h"

namespace bennu {

inline constexpr std::size_t writeTimeSize = 6;

// Resets `value` to a row value that has a write time and no fields yet.
void startRowValue(std::string& value, std::int64_t writeTime);

inline constexpr std::int64_t latestWriteTime = (std::int64_t{1} << (8 * writeTimeSize)) - 1;
[[nodiscard]] std::int64_t writeTimeOf(std::string_view value);
// Append one field. A NULL is stored as a field too, because a missing field would read as the
// column's default.
void appendField(std::string& value, ColumnId column, const Vector& values, std::size_t row);
void appendField(std::string& value, const Column& column, const Value& field);

[[nodiscard]] inline std::string_view fieldsOf(std::string_view value) {
  takeBytes(value, writeTimeSize);
  return value;
}

struct StoredField {
  ColumnId column = 0;
  bool isNull = false;
  std::string_view bytes;  // The whole encoded field, including its tag.
};

// Removes and returns the first field. Requires that `fields` is not empty.
StoredField takeField(std::string_view& fields);

// Appends the fields of `newer`, together with the fields of `older` that `newer` lacks. The
// entries in their dynamic columns fields are merged in the same way.
void appendMergedFields(std::string& value, std::string_view older, std::string_view newer);
// Merges like the overload above, but keeps only the columns in `kept`, which must be ascending.
void appendMergedFields(std::string& value, std::string_view older, std::string_view newer,
                        std::span<const ColumnId> kept);

// Reads `column` from the fields of each row into `out`, and advances each row past that field.
// `out` may borrow from the rows and from the column's default.
void readFields(std::span<std::string_view> rows, const Column& column, VectorBuffer& out);
// Reads `column` from the fields of a single row, without consuming them.
[[nodiscard]] Value readField(std::string_view fields, const Column& column);
// Reads writeTimeColumn into `out`. `values` must be whole row values, not just their fields.
void readWriteTimes(std::span<const std::string_view> values, VectorBuffer& out);

}  // namespace bennu
