#include "storage/kv/column_family.h"

#include <rocksdb/convenience.h>
#include <rocksdb/db.h>
#include <rocksdb/table.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "storage/kv/status.h"

namespace bennu {
namespace {

constexpr auto compressions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"NONE", "kNoCompression"},
    {"LZ4", "kLZ4Compression"},
    {"SNAPPY", "kSnappyCompression"},
    {"GZ", "kZlibCompression"},
    {"ZSTD", "kZSTD"},
});

auto findCompression(std::string_view name) {
  return std::ranges::find_if(compressions, [&](const auto& entry) { return entry.first == name; });
}

bool isLive(rocksdb::DB& db, const rocksdb::SstFileMetaData& file) {
  std::vector<rocksdb::LiveFileMetaData> live;
  db.GetLiveFilesMetaData(&live);
  return std::ranges::count(live, file.file_number, &rocksdb::LiveFileMetaData::file_number) > 0;
}

}  // namespace

ColumnFamily::~ColumnFamily() { db_.DestroyColumnFamilyHandle(handle_).PermitUncheckedError(); }

std::uint64_t ColumnFamily::estimateBytes() const {
  // Where files are opened only when they are read, as in a bucket, their stored size has to do.
  if (std::uint64_t stored = 0;
      db_.GetDBOptions().skip_stats_update_on_db_open &&
      db_.GetIntProperty(handle_, rocksdb::DB::Properties::kLiveSstFilesSize, &stored))
    return stored + unflushedBytes();
  rocksdb::TablePropertiesCollection files;
  check(db_.GetPropertiesOfAllTables(handle_, &files), "Reading");
  std::uint64_t bytes = unflushedBytes();
  for (const auto& [name, file] : files) bytes += file->raw_key_size + file->raw_value_size;
  return bytes;
}

std::uint64_t ColumnFamily::approximateSize(const KeySpan& span) const {
  const rocksdb::Range range(span.low, span.high);
  rocksdb::SizeApproximationOptions options;
  options.include_memtables = true;
  std::uint64_t bytes = 0;
  check(db_.GetApproximateSizes(options, handle_, &range, 1, &bytes), "Reading");
  return bytes;
}

std::uint64_t ColumnFamily::unflushedBytes() const {
  std::uint64_t bytes = 0;
  db_.GetIntProperty(handle_, rocksdb::DB::Properties::kCurSizeAllMemTables, &bytes);
  return bytes;
}

void ColumnFamily::flush() const {
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;
  check(db_.Flush(options, handle_), "Writing");
}

void ColumnFamily::compact(const Cancellation& cancellation, const KeySpan* span) const {
  rocksdb::CompactRangeOptions options;
  options.allow_write_stall = true;
  options.exclusive_manual_compaction = false;
  options.canceled = cancellation.flag();
  // A range tombstone may have reached the last level while a snapshot still kept its rows alive,
  // so that level must be compacted too.
  if (span)
    options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  const rocksdb::Slice low = span ? span->low : rocksdb::Slice();
  const rocksdb::Slice high = span ? span->high : rocksdb::Slice();
  const rocksdb::Status status =
      db_.CompactRange(options, handle_, span ? &low : nullptr, span ? &high : nullptr);
  cancellation.check();
  // Compactions are aborted only when the process is ending.
  if (!status.IsColumnFamilyDropped() && !status.IsCompactionAborted()) check(status, "Compacting");
}

void ColumnFamily::compactLevel0(const Cancellation& cancellation) const {
  flush();

  // Retry, because RocksDB may be compacting some of the files and would leave the others unmerged.
  constexpr std::chrono::milliseconds pause(50);
  constexpr int maxTries = 400;
  for (int tries = 0; tries < maxTries && !tryToCompactLevel0(cancellation); ++tries)
    std::this_thread::sleep_for(pause);
}

bool ColumnFamily::tryToCompactLevel0(const Cancellation& cancellation) const {
  rocksdb::ColumnFamilyMetaData metadata;
  db_.GetColumnFamilyMetaData(handle_, &metadata);
  std::vector<std::string> newest;
  for (const rocksdb::SstFileMetaData& file : metadata.levels.front().files)
    newest.push_back(file.name);
  if (newest.empty()) return true;
  const auto below = std::find_if(metadata.levels.begin() + 1, metadata.levels.end() - 1,
                                  [](const auto& level) { return !level.files.empty(); });

  // The files that they overlap in the target level are rewritten too, so skip a large level.
  constexpr std::uint64_t maxBytesBelow = std::uint64_t{1} << 30;
  if (below->size > maxBytesBelow) return true;

  rocksdb::CompactionOptions options;
  options.output_file_size_limit = db_.GetOptions(handle_).target_file_size_base;
  options.canceled = cancellation.flag();
  // Write errors are ignored here, because the next commit reports them.
  const rocksdb::Status status = db_.CompactFiles(options, handle_, newest, below->level);
  cancellation.check();
  return !status.IsAborted();
}

void ColumnFamily::verifyFiles(const KeySpan& span, VerifiedFiles& verified,
                               const Cancellation& cancellation) const {
  rocksdb::ColumnFamilyMetaData metadata;
  db_.GetColumnFamilyMetaData(handle_, &metadata);
  rocksdb::Options options = db_.GetOptions(handle_);
  rocksdb::BlockBasedTableOptions uncached;
  uncached.no_block_cache = true;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(uncached));
  for (const rocksdb::LevelMetaData& level : metadata.levels) {
    for (const rocksdb::SstFileMetaData& file : level.files) {
      if (verified.numbers.contains(file.file_number) || file.largestkey < span.low ||
          !isBelow(file.smallestkey, span.high))
        continue;
      cancellation.check();
      const std::string path = file.directory + '/' + file.relative_filename;
      const rocksdb::Status status = rocksdb::VerifySstFileChecksum(
          options, rocksdb::EnvOptions(options), rocksdb::ReadOptions(), path, file.largest_seqno);
      if (status.ok()) verified.numbers.insert(file.file_number);
      // A compaction may have replaced the file meanwhile, and a compaction verifies what it reads.
      if (status.ok() || !isLive(db_, file)) continue;
      if (status.IsPathNotFound() && verified.mayBeDeleted) continue;
      if (status.IsPathNotFound()) fail(ErrorCode::Corruption, "The file {} is missing.", path);
      check(status, "Verifying");
    }
  }
}

void ColumnFamily::setCompression(std::string_view name) const {
  const std::string codec(findCompression(name)->second);
  check(db_.SetOptions(handle_, {{"compression", codec}, {"bottommost_compression", codec}}),
        "Setting the compression");
}

void ColumnFamily::compressLevelsAlike() const {
  check(db_.SetOptions(handle_, {{"bottommost_compression", "kDisableCompressionOption"}}),
        "Setting the compression");
}

void ColumnFamily::drop() const {
  const rocksdb::Status status = db_.DropColumnFamily(handle_);
  // A failure to write RocksDB's OPTIONS file is harmless, because Bennu never reads that file.
  // Only the text of the status tells that failure from the others.
  if (status.ToString().find("Unable to persist options") == std::string::npos)
    check(status, "Dropping a store");
}

bool isKnownCompression(std::string_view name) {
  return findCompression(name) != compressions.end();
}

}  // namespace bennu
