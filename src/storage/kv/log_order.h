// RocksDB starts a new write-ahead log file without syncing the previous file. A loss of power
// could then keep later commits and lose earlier ones, leaving indexes inconsistent with their
// tables.
#pragma once

#include <memory>

namespace rocksdb {
class FileSystem;
}

namespace bennu {

// Wraps `files` so that each log is synced before the next is created. Each database needs a
// wrapper of its own.
[[nodiscard]] std::shared_ptr<rocksdb::FileSystem> withLogsInOrder(
    const std::shared_ptr<rocksdb::FileSystem>& files);

}  // namespace bennu
