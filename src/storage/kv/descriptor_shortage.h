#pragma once

#include <rocksdb/file_system.h>
#include <memory>

namespace bennu {

// Wraps `files` so that running out of file descriptors is a retryable error. RocksDB resumes by
// itself after such an error, whereas after any other it refuses writes until it is reopened.
[[nodiscard]] std::shared_ptr<rocksdb::FileSystem> withRetryableShortages(
    const std::shared_ptr<rocksdb::FileSystem>& files);

// Marks `status` as retryable if it reports a lack of file descriptors.
[[nodiscard]] rocksdb::IOStatus retryableIfShortage(rocksdb::IOStatus status);

}  // namespace bennu
