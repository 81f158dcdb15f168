// What is known of a sealed chunk without reading its segments.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/key_span.h"
#include "storage/columnar/packed_integers.h"

namespace bennu {

// Bounds on a column's values are kept as keys of this one part, so they compare as bytes.
[[nodiscard]] inline KeyPart boundsPartOf(const DataType& type) {
  return {.type = type, .isNullable = true};
}

struct ColumnSummary {
  enum class Form : std::uint8_t {
    Constant,  // Every row is NULL, or has the value that bounds.low spells.
    Segment,
    RowsOnly,  // Its values are too long for a segment to pay.
  };

  ColumnId column = 0;
  Form form = Form::Segment;
  std::uint64_t nulls = 0;
  KeySpan bounds;              // Of the values that are not NULL, if there are any.
  std::uint64_t checksum = 0;  // Of the segment.
};

struct ChunkHeader {
  KeySpan span;  // The stored keys that the chunk answers for, all in one salt bucket.
  BlockShape shape;
  // The logical key of each block's first row, and then that of the chunk's last row.
  std::vector<std::string> fenceKeys;
  // In ascending order of id. A column that is not here was added after the chunk was sealed.
  std::vector<ColumnSummary> columns;

  [[nodiscard]] const ColumnSummary* find(ColumnId column) const;

  [[nodiscard]] std::string encode() const;
  // Throws 9004 if the bytes are damaged.
  [[nodiscard]] static ChunkHeader decode(std::string_view bytes);
};

}  // namespace bennu
