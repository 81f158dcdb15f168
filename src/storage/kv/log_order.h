// RocksDB starts a new log file without syncing the last. A loss of power could then keep later
// commits and drop earlier ones, which would leave indexes at odds with their tables.
#pragma once

#include <memory>

namespace rocksdb {
class FileSystem;
}

namespace bennu {

// The same files, where a log is synced before the next is made. For one database.
[[nodiscard]] std::shared_ptr<rocksdb::FileSystem> withLogsInOrder(
    const std::shared_ptr<rocksdb::FileSystem>& files);

}  // namespace bennu
