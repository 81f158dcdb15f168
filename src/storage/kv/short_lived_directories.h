// RocksDB keeps the directory open once more for each family that it creates, so a process that
// made a thousand tables would run out of descriptors.
#pragma once

#include <memory>

namespace rocksdb {
class FileSystem;
}

namespace bennu {

// The system's files, where a directory is open only while it is synced.
[[nodiscard]] std::shared_ptr<rocksdb::FileSystem> withShortLivedDirectories();

}  // namespace bennu
