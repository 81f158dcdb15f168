#include "storage/kv/rocksdb_options.h"

#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include <rocksdb/utilities/options_util.h>
#include <rocksdb/utilities/table_properties_collectors.h>
#include <sys/resource.h>

#include <algorithm>

#include "storage/kv/memtable_order.h"
#include "storage/kv/status.h"

namespace bennu {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20;

// Keeps RocksDB from creating its LOG file, for cases where the directory must not be modified.
class SilentLogger final : public rocksdb::Logger {
 public:
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

// Discards log headers. RocksDB logs the options of each new column family as a header, keeps every
// header in memory, and writes them all again into each new LOG file.
class HeaderlessLogger final : public rocksdb::Logger {
 public:
  explicit HeaderlessLogger(std::shared_ptr<Logger> target)
      : Logger(target->GetInfoLogLevel()), target_(std::move(target)) {}

  using Logger::Logv;
  void Logv(const char* format, va_list arguments) override { target_->Logv(format, arguments); }
  void LogHeader(const char* /*format*/, va_list /*arguments*/) override {}
  void Flush() override { target_->Flush(); }

 private:
  std::shared_ptr<Logger> target_;
};

}  // namespace

std::shared_ptr<rocksdb::Logger> makeLogger(const std::string& folder,
                                            const rocksdb::DBOptions& options) {
  std::shared_ptr<rocksdb::Logger> logger;
  check(rocksdb::CreateLoggerFromOptions(folder, options, &logger), "Opening the database");
  return std::make_shared<HeaderlessLogger>(std::move(logger));
}

rocksdb::DBOptions makeDatabaseOptions(const StorageOptions& options) {
  rocksdb::DBOptions tuned;
  // RocksDB's default mode would silently drop every commit after a damaged one.
  tuned.wal_recovery_mode = options.salvages
                                ? rocksdb::WALRecoveryMode::kPointInTimeRecovery
                                : rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  if (options.directory && !options.isReadOnly) {
    tuned.track_and_verify_wals_in_manifest = !options.salvages;
    // Half of the file descriptors are left to the host program. A read-only instance has no limit:
    // it must hold all its files open, because the writer may delete them.
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0)
      tuned.max_open_files = static_cast<int>(std::min<rlim_t>(files.rlim_cur / 2, 1 << 20));
  }
  // These limits bound the log that is replayed when the database is opened, and the total memory
  // of all column families' memtables.
  tuned.max_total_wal_size = 64 * megabyte;
  tuned.db_write_buffer_size = 256 * megabyte;
  // Opening the database also replays the manifest, which by default would grow to 1 GB. RocksDB
  // raises this limit for a database whose list of files needs more.
  tuned.max_manifest_file_size = 4 * megabyte;
  tuned.max_background_jobs = static_cast<int>(std::clamp<std::size_t>(options.threads, 2, 8));
  tuned.max_file_opening_threads = static_cast<int>(std::min<std::size_t>(options.threads, 16));
  if (options.volume) {
    // Opening a sorted file takes a round trip, so a file is opened when it is first read. The
    // checksums of its blob show that it is the right one.
    tuned.max_open_files =
        static_cast<int>(std::clamp<std::size_t>(options.cacheBytes / megabyte, 256, 1 << 20));
    tuned.max_file_opening_threads = 16;
    tuned.skip_stats_update_on_db_open = true;
    tuned.verify_sst_unique_id_in_manifest = false;
  }
  tuned.bytes_per_sync = megabyte;
  tuned.stats_dump_period_sec = 0;
  tuned.stats_persist_period_sec = 0;
  tuned.keep_log_file_num = 3;
  tuned.max_log_file_size = 4 * megabyte;
  tuned.info_log_level = rocksdb::InfoLogLevel::WARN_LEVEL;
  if (options.isReadOnly || !options.directory) tuned.info_log = std::make_shared<SilentLogger>();
  return tuned;
}

rocksdb::Options makeForeignOptions(const std::string& directory) {
  rocksdb::Options options;
  options.info_log = std::make_shared<SilentLogger>();
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  // Files that are held open stay readable after their owner deletes them.
  options.max_open_files = -1;
  rocksdb::ConfigOptions lenient;
  lenient.ignore_unknown_options = true;
  rocksdb::DBOptions owners;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  if (rocksdb::LoadLatestOptions(lenient, directory, &owners, &families).ok())
    options.wal_dir = owners.wal_dir;
  return options;
}

rocksdb::ColumnFamilyOptions makeFamilyOptions(std::shared_ptr<rocksdb::Cache> blockCache) {
  rocksdb::BlockBasedTableOptions files;
  files.block_cache = std::move(blockCache);
  // The index and the filter of each open file stay in memory, so they count against the cache.
  files.cache_usage_options.options_overrides[rocksdb::CacheEntryRole::kBlockBasedTableReader] = {
      rocksdb::CacheEntryRoleOptions::Decision::kEnabled};
  files.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  // With a hash index, a lookup goes straight to its entry in a block, which saves several cache
  // misses.
  files.data_block_index_type = rocksdb::BlockBasedTableOptions::kDataBlockBinaryAndHash;

  rocksdb::ColumnFamilyOptions tuned;
  tuned.table_factory.reset(rocksdb::NewBlockBasedTableFactory(files));
  tuned.compression = rocksdb::kLZ4Compression;
  // Nearly all the data lies in the last level, which is rewritten least often.
  tuned.bottommost_compression = rocksdb::kZSTD;
  tuned.bottommost_compression_opts.level = 1;
  tuned.bottommost_compression_opts.enabled = true;
  tuned.memtable_factory = makeMemtableFactory();
  tuned.write_buffer_size = 32 * megabyte;
  tuned.max_write_buffer_number = 3;
  // The blocks of deleted files would otherwise stay in the cache, and fill it however small the
  // database is.
  tuned.uncache_aggressiveness = 1000;
  // The default of a megabyte would let a few hundred tables with one row each fill the write
  // buffers.
  tuned.arena_block_size = megabyte / 8;
  // Without this delay, each file of a bulk load is rewritten as soon as a snapshot is released,
  // only to zero its sequence numbers.
  tuned.bottommost_file_compaction_delay = 24 * 60 * 60;
  // A scan steps over tombstones one by one, so files that are full of them are compacted early.
  constexpr std::size_t window = 16'384;
  tuned.table_properties_collector_factories.push_back(
      rocksdb::NewCompactOnDeletionCollectorFactory(window, window * 3 / 4));
  return tuned;
}

}  // namespace bennu
