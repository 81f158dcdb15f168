#include "storage/codec/dynamic_columns.h"

#include <utility>
#include <vector>

#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "storage/codec/row_value.h"

namespace bennu::dynamic_columns {
namespace {

constexpr unsigned bitsOfKind = 5;

struct Entry {
  std::string_view name;
  StoredField field;
  std::string_view bytes;
};

Entry takeEntry(std::string_view& entries) {
  const char* start = entries.data();
  const std::string_view name = takeSized(entries);
  const StoredField field = takeField(entries);
  return {name, field, {start, entries.data()}};
}

StoredField find(std::string_view entries, std::string_view name) {
  while (!entries.empty()) {
    if (const Entry entry = takeEntry(entries); entry.name == name) return entry.field;
  }
  return {};
}

Value converted(const StoredField& field, const Column& wanted) {
  if (field.isNull) return {};
  const Column stored{.id = field.column, .type = typeOf(field.column)};
  if (!canCast(stored.type, wanted.type, CastMode::Assignment)) {
    fail(ErrorCode::TypeMismatch, "A dynamic column was written as {}, and cannot be read as {}.",
         stored.type.name(), wanted.type.name());
  }
  return applyCast({stored.type, wanted.type, CastMode::Assignment, "(dynamic)"},
                   readField(field.bytes, stored));
}

}  // namespace

std::uint32_t codeOf(const DataType& type) {
  const auto scale = static_cast<std::uint32_t>(type.scale + 1);
  return static_cast<std::uint32_t>(type.id) |
         static_cast<std::uint32_t>(type.element) << bitsOfKind | scale << (2 * bitsOfKind);
}

DataType typeOf(std::uint32_t code) {
  constexpr std::uint32_t mask = (1U << bitsOfKind) - 1;
  DataType type(static_cast<TypeId>(code & mask));
  type.element = static_cast<TypeId>(code >> bitsOfKind & mask);
  type.scale = static_cast<std::int8_t>(static_cast<int>(code >> (2 * bitsOfKind)) - 1);
  if (type.scale >= 0 && type.scalarType().id == TypeId::Decimal) type.length = decimal::maxDigits;
  return type;
}

void append(std::string& entries, std::string_view name, std::uint32_t code, const Vector& values,
            std::size_t row) {
  appendSized(entries, name);
  appendField(entries, code, values, row);
}

std::string merge(std::string_view older, std::string_view newer) {
  std::string merged;
  while (!newer.empty()) {
    const Entry entry = takeEntry(newer);
    for (std::string_view rest = older; !rest.empty(); older = rest) {
      const Entry earlier = takeEntry(rest);
      if (earlier.name > entry.name) break;
      if (earlier.name < entry.name) merged.append(earlier.bytes);
    }
    merged.append(entry.bytes);
  }
  return merged.append(older);
}

void read(const Vector& rows, std::size_t count, std::string_view name, const Column& column,
          VectorBuffer& out) {
  std::vector<std::string_view> fields(count);
  std::vector<std::pair<std::size_t, StoredField>> ofOtherTypes;
  for (std::size_t row = 0; row < count; ++row) {
    const StoredField field =
        rows.isNull(row) ? StoredField() : find(rows.at<std::string_view>(row), name);
    if (field.bytes.empty() || field.column == column.id) {
      fields[row] = field.bytes;
    } else {
      ofOtherTypes.emplace_back(row, field);
    }
  }
  readFields(fields, column, out);
  for (const auto& [row, field] : ofOtherTypes) {
    out.nullFlags()[row] = 0;
    out.setValue(row, converted(field, column));
  }
}

}  // namespace bennu::dynamic_columns
