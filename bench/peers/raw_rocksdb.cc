#include "peers/raw_rocksdb.h"

#include "peers/cache_size.h"

#include <rocksdb/cache.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>

#include <stdexcept>

namespace bench {

std::unique_ptr<rocksdb::DB> openRawRocksDb(const std::filesystem::path& directory) {
  constexpr double bloomBitsPerKey = 10;
  constexpr std::size_t automaticEntryCharge = 0;

  rocksdb::BlockBasedTableOptions table;
  table.block_cache =
      rocksdb::HyperClockCacheOptions(cacheBytes, automaticEntryCharge).MakeSharedCache();
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(bloomBitsPerKey));

  rocksdb::Options options;
  options.create_if_missing = true;
  options.compression = rocksdb::kLZ4Compression;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));

  std::unique_ptr<rocksdb::DB> database;
  requireOk(rocksdb::DB::Open(options, directory, &database));
  return database;
}

void requireOk(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error("RocksDB: " + status.ToString());
}

}  // namespace bench
