#pragma once

#include <rocksdb/options.h>

#include "storage/kv/storage.h"

namespace bennu {

// Return Bennu's tuning of RocksDB. All column families get the same options, and share one block
// cache.
[[nodiscard]] rocksdb::DBOptions makeDatabaseOptions(const StorageOptions& options);
[[nodiscard]] rocksdb::ColumnFamilyOptions makeFamilyOptions(
    std::shared_ptr<rocksdb::Cache> blockCache);

// Returns the options for reading another program's database, which must not be modified.
[[nodiscard]] rocksdb::Options makeForeignOptions(const std::string& directory);
// Returns the logger for a writable database, which puts RocksDB's warnings in the file LOG.
[[nodiscard]] std::shared_ptr<rocksdb::Logger> makeLogger(const std::string& folder,
                                                          const rocksdb::DBOptions& options);

}  // namespace bennu
