// A stored value: the row's write time, then a field for each column that has been written, in
// ascending order of id. A field can be stepped over without knowing its column, so adding and
// dropping columns rewrites no rows. A malformed value is error 9004.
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

// Replaces `value` with one that has no fields yet.
void startRowValue(std::string& value, std::int64_t writeTime);

inline constexpr std::int64_t latestWriteTime = (std::int64_t{1} << (8 * writeTimeSize)) - 1;
[[nodiscard]] std::int64_t writeTimeOf(std::string_view value);
// A NULL is a field too: unlike a missing one, it hides the column's default.
void appendField(std::string& value, ColumnId column, const Vector& values, std::size_t row);
void appendField(std::string& value, const Column& column, const Value& field);

[[nodiscard]] inline std::string_view fieldsOf(std::string_view value) {
  takeBytes(value, writeTimeSize);
  return value;
}

struct StoredField {
  ColumnId column = 0;
  bool isNull = false;
  std::string_view bytes;  // All of it, with its tag.
};

// Removes the first field. Requires that there is one.
StoredField takeField(std::string_view& fields);

// Appends the fields of `newer`, and those of `older` that it lacks. Their extras are merged so
// too.
void appendMergedFields(std::string& value, std::string_view older, std::string_view newer);
// The same, keeping only the columns in `kept`, which is ascending.
void appendMergedFields(std::string& value, std::string_view older, std::string_view newer,
                        std::span<const ColumnId> kept);

// Removes the fields up to and including that of `column` from each row, and fills `out`, which may
// borrow from the rows and from the column's default.
void readFields(std::span<std::string_view> rows, const Column& column, VectorBuffer& out);
// The same for one row, which it leaves as it is.
[[nodiscard]] Value readField(std::string_view fields, const Column& column);
// For writeTimeColumn, of whole values.
void readWriteTimes(std::span<const std::string_view> values, VectorBuffer& out);

}  // namespace bennu
