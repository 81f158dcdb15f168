// For this folder's sources only, as it needs RocksDB's headers.
#pragma once

#include <rocksdb/options.h>

#include "storage/kv/column_family.h"

namespace bennu {

[[nodiscard]] inline rocksdb::ReadOptions readingAt(const Family& family,
                                                    const Snapshot* snapshot) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot ? snapshot->handle() : nullptr;
  options.ignore_range_deletions = !family.hidesAbandonedRanges();
  return options;
}

}  // namespace bennu
