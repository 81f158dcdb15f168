// Reads the records of the Parquet files that a store lists.
#pragma once

#include <vector>

#include "storage/codec/file_record.h"
#include "storage/kv/key_space.h"

namespace bennu {

// Returns the records of the files whose first key lies in `rows`, which is a span of stored keys.
// The records are ordered by first key.
[[nodiscard]] std::vector<FileRecord> listFiles(const KeySpace& store, const Snapshot* snapshot,
                                                const KeySpan& rows);
[[nodiscard]] std::vector<FileRecord> listAllFiles(const KeySpace& store, const Snapshot* snapshot);

}  // namespace bennu
