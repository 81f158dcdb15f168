#pragma once

#include <rocksdb/memtablerep.h>
#include <memory>

namespace bennu {

// Returns RocksDB's usual skip list, with a quicker comparison of keys. It suits only column
// families whose keys are ordered by their bytes.
[[nodiscard]] std::shared_ptr<rocksdb::MemTableRepFactory> makeMemtableFactory();

}  // namespace bennu
