// Reads the records of the Parquet files that a store lists.
#pragma once

#include <vector>

#include "storage/codec/file_record.h"
#include "storage/kv/column_family.h"

namespace bennu {

// Those whose first rows lie in a span of stored keys, in the order of those.
[[nodiscard]] std::vector<FileRecord> listFiles(const ColumnFamily& store, const Snapshot* snapshot,
                                                const KeySpan& rows);
[[nodiscard]] std::vector<FileRecord> listAllFiles(const ColumnFamily& store,
                                                   const Snapshot* snapshot);

}  // namespace bennu
