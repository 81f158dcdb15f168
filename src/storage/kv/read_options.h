// Only the source files in this folder may include this header, because it needs RocksDB's headers.
#pragma once

#include <rocksdb/options.h>

#include "storage/kv/key_space.h"

namespace bennu {

// Returns the options for reading `space` at `snapshot`, or for reading its latest data if
// `snapshot` is null.
[[nodiscard]] inline rocksdb::ReadOptions readingAt(const KeySpace& space,
                                                    const Snapshot* snapshot) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot ? snapshot->handle() : nullptr;
  options.ignore_range_deletions = !space.honoursRangeDeletions();
  return options;
}

}  // namespace bennu
