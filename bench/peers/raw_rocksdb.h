// Plain RocksDB with no SQL layer, which is the baseline for the cost of row operations.
#pragma once

#include <rocksdb/db.h>

#include <filesystem>
#include <memory>

namespace bench {

// Opens or creates a database with a Bloom filter, LZ4 and the common cache size. With the default
// WriteOptions, writes go to the log, but the log is not synced.
[[nodiscard]] std::unique_ptr<rocksdb::DB> openRawRocksDb(const std::filesystem::path& directory);

// Throws std::runtime_error unless `status` is OK.
void requireOk(const rocksdb::Status& status);

}  // namespace bench
