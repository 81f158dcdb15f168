#pragma once

#include <rocksdb/options.h>

#include "storage/kv/storage.h"

namespace bennu {

// How Bennu tunes RocksDB. Every family gets the same options, and shares one block cache.
[[nodiscard]] rocksdb::DBOptions makeDatabaseOptions(const StorageOptions& options);
[[nodiscard]] rocksdb::ColumnFamilyOptions makeFamilyOptions(const StorageOptions& options);

// For another program's database, which must stay as it is.
[[nodiscard]] rocksdb::Options makeForeignOptions(const std::string& directory);
// For a writer: it puts RocksDB's warnings in the file LOG.
[[nodiscard]] std::shared_ptr<rocksdb::Logger> makeLogger(const std::string& folder,
                                                          const rocksdb::DBOptions& options);

}  // namespace bennu
