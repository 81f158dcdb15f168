#include "base/types/batch_bytes.h"

namespace bennu {
namespace {

// Returns an upper bound on the bytes of some rows of a column of strings.
std::size_t boundOnBytes(const Vector& column, std::span<const RowIndex> rows) {
  const auto* values = column.data<std::string_view>();
  if (column.isConstant()) return values[0].size() * rows.size();
  std::size_t bytes = 0;
  if (column.isDictionary() && column.dictionarySize < rows.size()) {
    for (const std::string_view entry : std::span(values, column.dictionarySize))
      bytes = std::max(bytes, entry.size());
    return bytes * rows.size();
  }
  if (column.isFlat() && rows.data() == identityIndexes.data()) {
    for (const std::string_view value : std::span(values, rows.size())) bytes += value.size();
    return bytes;
  }
  for (const RowIndex row : rows) bytes += values[column.indexes[row]].size();
  return bytes;
}

}  // namespace

std::size_t countRowsWithin(std::span<const Vector> columns, std::span<const RowIndex> rows,
                            std::size_t maxBytes) {
  std::size_t bytes = 0;
  for (const Vector& column : columns)
    bytes += column.physical == Physical::Bytes ? boundOnBytes(column, rows) : 0;
  if (bytes <= maxBytes) return rows.size();

  bytes = 0;
  for (std::size_t count = 0; count < rows.size(); ++count) {
    for (const Vector& column : columns)
      bytes +=
          column.physical == Physical::Bytes ? column.at<std::string_view>(rows[count]).size() : 0;
    if (bytes > maxBytes) return std::max<std::size_t>(count, 1);
  }
  return rows.size();
}

}  // namespace bennu
