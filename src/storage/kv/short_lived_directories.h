// RocksDB holds another descriptor of its directory for each column family that it creates, so a
// process that created a thousand tables would run out of file descriptors.
#pragma once

#include <memory>

namespace rocksdb {
class FileSystem;
}

namespace bennu {

// Wraps the default file system so that a directory is open only while it is being synced.
[[nodiscard]] std::shared_ptr<rocksdb::FileSystem> withShortLivedDirectories();

}  // namespace bennu
