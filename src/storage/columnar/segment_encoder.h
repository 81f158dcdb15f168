// Turns one column of a chunk into a segment, in the encoding that suits its values.
#pragma once

#include <string>

#include "base/types/vector_buffer.h"
#include "storage/columnar/chunk_header.h"
#include "storage/statistics/distinct_sketch.h"

namespace bennu {

struct EncodedColumn {
  ZoneMap summary;
  std::string segment;  // The encoded bytes, or empty unless `summary.form` is Segment.
  DistinctSketch distinct;
};

// Encodes a column of at least one row. May overwrite the values of NULL rows in `values`. `isKey`
// says that the column is in the key of the chunk's store, and such a column is never RowsOnly.
[[nodiscard]] EncodedColumn encodeColumn(const Column& column, bool isKey, VectorBuffer& values,
                                         std::size_t blockSize);

}  // namespace bennu
