// Turns one column of a chunk into a segment, in the encoding that suits its values.
#pragma once

#include <string>

#include "base/types/vector_buffer.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {

struct EncodedColumn {
  ColumnSummary summary;
  std::string segment;  // Empty unless the summary says that there is one.
};

// Requires at least one row. It may change the values behind NULLs. A column that `isKey` in the
// chunk's store is never RowsOnly.
[[nodiscard]] EncodedColumn encodeColumn(const Column& column, bool isKey, VectorBuffer& values,
                                         std::size_t blockSize);

}  // namespace bennu
