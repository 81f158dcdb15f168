// RocksDB reads for ever a record of a log or manifest whose type claims that the file is recycled.
// We recycle none, so such a type is damage.
#pragma once

#include <memory>

namespace rocksdb {
class FileSystem;
}

namespace bennu {

// The same files, where such a record is read with a type that RocksDB takes for damage.
[[nodiscard]] std::shared_ptr<rocksdb::FileSystem> withNoRecycledRecords(
    const std::shared_ptr<rocksdb::FileSystem>& files);

}  // namespace bennu
