// For this folder's sources only, as it needs RocksDB's headers.
#pragma once

#include <rocksdb/options.h>

#include "storage/kv/column_family.h"

namespace bennu {

[[nodiscard]] inline rocksdb::ReadOptions readingAt(const ColumnFamily& family,
                                                    const Snapshot* snapshot) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot ? snapshot->handle() : nullptr;
  options.ignore_range_deletions = !family.honoursRangeDeletions();
  return options;
}

}  // namespace bennu
