#include "storage/codec/row_value.h"

#include <algorithm>

#include "base/types/decimal_math.h"
#include "storage/codec/dynamic_columns.h"

namespace bennu {
namespace {

// The wire type of a field. A field's tag is a varint: the column id times four, plus its Shape.
enum class WireType : std::uint8_t { Null, Varint, EightBytes, Sized };

constexpr unsigned shapeBits = 2;

WireType wireTypeOf(std::uint64_t tag) {
  return static_cast<WireType>(tag & ((1U << shapeBits) - 1));
}

template <typename T>
constexpr WireType wireTypeFor = WireType::Sized;
template <>
constexpr WireType wireTypeFor<std::int64_t> = WireType::Varint;
template <>
constexpr WireType wireTypeFor<double> = WireType::EightBytes;

void appendTag(std::string& value, ColumnId column, WireType wireType) {
  appendVarint(value, (std::uint64_t{column} << shapeBits) | static_cast<unsigned>(wireType));
}

// Appends two varints with a length prefix. They are so short that the length always fits one byte.
template <typename Second>
void appendPair(std::string& value, std::uint64_t first, Second second) {
  const std::size_t sizeAt = value.size();
  value.push_back('\0');
  appendVarint(value, first);
  appendVarint(value, second);
  value[sizeAt] = static_cast<char>(value.size() - sizeAt - 1);
}

void appendPayload(std::string& value, std::int64_t number) { appendVarint(value, zigzag(number)); }
void appendPayload(std::string& value, double number) { appendLittleEndian(value, number); }
void appendPayload(std::string& value, std::string_view bytes) { appendSized(value, bytes); }

void appendPayload(std::string& value, const Decimal& number) {
  const UInt128 signedMagnitude =
      decimal::magnitude(number.unscaled()) * 2 + (number.unscaled() < 0);
  appendPair(value, number.scale(), signedMagnitude);
}

void appendPayload(std::string& value, const Timestamp& instant) {
  appendPair(value, zigzag(instant.seconds), static_cast<std::uint32_t>(instant.nanos));
}

template <typename T>
T takePayload(std::string_view& fields) {
  if constexpr (std::same_as<T, std::int64_t>) {
    return unzigzag(takeVarint(fields));
  } else if constexpr (std::same_as<T, double>) {
    return takeLittleEndian<double>(fields);
  } else if constexpr (std::same_as<T, std::string_view>) {
    return takeSized(fields);
  } else if constexpr (std::same_as<T, Timestamp>) {
    std::string_view pair = takeSized(fields);
    const std::int64_t seconds = unzigzag(takeVarint(pair));
    return {seconds, static_cast<std::int32_t>(takeVarint(pair))};
  } else {
    std::string_view pair = takeSized(fields);
    const std::uint64_t scale = takeVarint(pair);
    if (scale > decimal::maxScale) failTruncated();
    const auto signedMagnitude = takeVarint<UInt128>(pair);
    const auto magnitude = static_cast<Int128>(signedMagnitude / 2);
    return Decimal(signedMagnitude % 2 != 0 ? -magnitude : magnitude, static_cast<int>(scale));
  }
}

[[gnu::always_inline]] inline void skipPayload(std::string_view& fields, WireType wireType) {
  switch (wireType) {
    case WireType::Null: break;
    case WireType::Varint: takeVarint(fields); break;
    case WireType::EightBytes: takeBytes(fields, 8); break;
    case WireType::Sized: takeSized(fields); break;
  }
}

// Advances `fields` to the payload of `column`, and returns the payload's shape. Returns nothing if
// the row has no field for the column.
[[gnu::always_inline]] inline std::optional<WireType> seekField(std::string_view& fields,
                                                                ColumnId column) {
  while (!fields.empty()) {
    std::string_view rest = fields;
    const std::uint64_t tag = takeVarint(rest);
    if (tag >> shapeBits > column) break;
    fields = rest;
    if (tag >> shapeBits == column) return wireTypeOf(tag);
    skipPayload(fields, wireTypeOf(tag));
  }
  return std::nullopt;
}

constexpr char dynamicValuesTag =
    (dynamicValuesColumn << shapeBits) | static_cast<unsigned>(WireType::Sized);

std::string_view takeDynamicValues(std::string_view& fields) {
  if (!fields.starts_with(dynamicValuesTag)) return {};
  fields.remove_prefix(1);
  return takeSized(fields);
}

// Consumes the dynamic columns field, which always comes first, from both `older` and `newer`, and
// appends the merged field to `value`.
void appendMergedDynamicValues(std::string& value, std::string_view& older,
                               std::string_view& newer) {
  const std::string_view earlier = takeDynamicValues(older);
  const std::string_view later = takeDynamicValues(newer);
  if (earlier.empty() && later.empty()) return;
  value.push_back(dynamicValuesTag);
  appendSized(value, dynamic_columns::merge(earlier, later));
}

// Finds fields in one row in a single pass, reading one field ahead.
class FieldWalker {
 public:
  explicit FieldWalker(std::string_view fields) : rest_(fields) {}

  // Returns the field of `column`, or an empty view if the row has none. Columns must be requested
  // in ascending order.
  std::string_view find(ColumnId column) {
    while (current_.column < column && !rest_.empty()) current_ = takeField(rest_);
    return current_.column == column ? current_.bytes : std::string_view();
  }

 private:
  std::string_view rest_;
  StoredField current_;
};

}  // namespace

void startRowValue(std::string& value, std::int64_t writeTime) {
  value.assign(reinterpret_cast<const char*>(&writeTime), writeTimeSize);
}

void appendField(std::string& value, ColumnId column, const Vector& values, std::size_t row) {
  if (values.isNull(row)) return appendTag(value, column, WireType::Null);
  withPhysical(values.physical, [&]<typename T>() {
    appendTag(value, column, wireTypeFor<T>);
    appendPayload(value, values.at<T>(row));
  });
}

void appendField(std::string& value, const Column& column, const Value& field) {
  if (field.isNull()) return appendTag(value, column.id, WireType::Null);
  withPhysical(column.type.physical(), [&]<typename T>() {
    appendTag(value, column.id, wireTypeFor<T>);
    appendPayload(value, field.as<T>());
  });
}

std::int64_t writeTimeOf(std::string_view value) {
  std::int64_t time = 0;
  std::memcpy(&time, takeBytes(value, writeTimeSize).data(), writeTimeSize);
  return time;
}

Value readField(std::string_view fields, const Column& column) {
  VectorBuffer out(column.type.physical());
  readFields({&fields, 1}, column, out);
  return out.view().valueAt(0);
}

void readWriteTimes(std::span<const std::string_view> values, VectorBuffer& out) {
  out.reset(values.size());
  std::ranges::transform(values, out.data<std::int64_t>(), writeTimeOf);
}

StoredField takeField(std::string_view& fields) {
  const char* start = fields.data();
  const std::uint64_t tag = takeVarint(fields);
  skipPayload(fields, wireTypeOf(tag));
  return {static_cast<ColumnId>(tag >> shapeBits), wireTypeOf(tag) == WireType::Null,
          std::string_view(start, fields.data())};
}

void appendMergedFields(std::string& value, std::string_view older, std::string_view newer) {
  appendMergedDynamicValues(value, older, newer);
  while (!newer.empty()) {
    const StoredField field = takeField(newer);
    for (std::string_view rest = older; !rest.empty(); older = rest) {
      const StoredField earlier = takeField(rest);
      if (earlier.column > field.column) break;
      if (earlier.column < field.column) value.append(earlier.bytes);
    }
    value.append(field.bytes);
  }
  value.append(older);
}

void appendMergedFields(std::string& value, std::string_view older, std::string_view newer,
                        std::span<const ColumnId> kept) {
  if (!kept.empty() && kept.front() == dynamicValuesColumn)
    appendMergedDynamicValues(value, older, newer);
  FieldWalker olderFields(older);
  FieldWalker newerFields(newer);
  for (const ColumnId column : kept) {
    const std::string_view field = newerFields.find(column);
    value.append(field.empty() ? olderFields.find(column) : field);
  }
}

void readFields(std::span<std::string_view> rows, const Column& column, VectorBuffer& out) {
  out.reset(rows.size());
  withPhysical(out.physical(), [&]<typename T>() {
    T* values = out.data<T>();
    // The field mostly comes next, and its tag mostly fits one byte.
    const std::uint64_t tag =
        (std::uint64_t{column.id} << shapeBits) | static_cast<unsigned>(wireTypeFor<T>);
    const int tagByte = tag < 0x80 ? static_cast<int>(tag) : -1;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::string_view fields = rows[row];
      if (!fields.empty() && std::cmp_equal(static_cast<std::uint8_t>(fields.front()), tagByte)) {
        fields.remove_prefix(1);
        values[row] = takePayload<T>(fields);
        rows[row] = fields;
        continue;
      }

      const std::optional<WireType> wireType = seekField(fields, column.id);
      if (wireType == wireTypeFor<T>) {
        values[row] = takePayload<T>(fields);
      } else if (wireType && wireType != WireType::Null) {
        fail(ErrorCode::Corruption, "Stored data is damaged: column {} holds another type.",
             column.name);
      } else if (wireType || column.defaultValue.isNull()) {
        out.setNull(row);
      } else {
        values[row] = column.defaultValue.as<T>();
      }
      rows[row] = fields;
    }
  });
}

}  // namespace bennu
