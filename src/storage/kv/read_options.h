// Only the source files in this folder may include this header, because it needs RocksDB's headers.
#pragma once

#include <rocksdb/options.h>

#include "storage/kv/column_family.h"

namespace bennu {

// Returns the options for reading `family` at `snapshot`, or for reading its latest data if
// `snapshot` is null.
[[nodiscard]] inline rocksdb::ReadOptions readingAt(const ColumnFamily& family,
                                                    const Snapshot* snapshot) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot ? snapshot->handle() : nullptr;
  options.ignore_range_deletions = !family.honoursRangeDeletions();
  return options;
}

}  // namespace bennu
