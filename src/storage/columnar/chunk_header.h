// A chunk's header, which describes a sealed chunk without the need to read its segments.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/key_span.h"
#include "storage/columnar/packed_integers.h"

namespace bennu {

// Returns the key part that encodes the bounds on a column's values. Bounds are encoded as keys so
// that they can be compared bytewise.
[[nodiscard]] inline KeyPart boundsPartOf(const DataType& type) {
  return {.type = type, .isNullable = true};
}

// The zone map of one column (its bounds and NULL count), and how the column is stored.
struct ZoneMap {
  enum class Form : std::uint8_t {
    Constant,  // All rows are NULL, or all have the value that bounds.low encodes.
    Segment,
    RowsOnly,  // The values are so long that a segment is not worthwhile.
  };

  ColumnId column = 0;
  Form form = Form::Segment;
  std::uint64_t nulls = 0;
  KeySpan bounds;              // The bounds of the non-NULL values, if there are any.
  std::uint64_t checksum = 0;  // The checksum of the segment's bytes.
};

struct ChunkHeader {
  KeySpan span;  // The stored keys that the chunk covers, all in one salt bucket.
  BlockShape shape;
  // The logical key of each block's first row, followed by the key of the chunk's last row.
  std::vector<std::string> fenceKeys;
  // The zone maps, in ascending order of column id. A column that is missing was added after the
  // chunk was sealed.
  std::vector<ZoneMap> columns;

  [[nodiscard]] const ZoneMap* find(ColumnId column) const;

  [[nodiscard]] std::string encode() const;
  // Throws Corruption if the bytes are damaged.
  [[nodiscard]] static ChunkHeader decode(std::string_view bytes);
};

}  // namespace bennu
