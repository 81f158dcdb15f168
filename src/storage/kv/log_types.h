// RocksDB loops for ever on a log or manifest record whose type claims that the file is recycled.
// Bennu never recycles these files, so such a type can only be damage.
#pragma once

#include <memory>

namespace rocksdb {
class FileSystem;
}

namespace bennu {

// Wraps `files` so that such a record is read with a type that RocksDB treats as damage.
[[nodiscard]] std::shared_ptr<rocksdb::FileSystem> withNoRecycledRecords(
    const std::shared_ptr<rocksdb::FileSystem>& files);

}  // namespace bennu
