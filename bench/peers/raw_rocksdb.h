// RocksDB with nothing above it: the floor for work on rows.
#pragma once

#include <rocksdb/db.h>

#include <filesystem>
#include <memory>

namespace bench {

// Opens or creates a database with a bloom filter, LZ4 and the common cache size. With default
// WriteOptions its log is on and not synced.
[[nodiscard]] std::unique_ptr<rocksdb::DB> openRawRocksDb(const std::filesystem::path& directory);

// Throws std::runtime_error unless `status` is OK.
void requireOk(const rocksdb::Status& status);

}  // namespace bench
