#include "storage/kv/storage.h"

#include <rocksdb/db.h>
#include <rocksdb/env.h>

#include <string>
#include <utility>
#include <vector>

#include "storage/kv/damage_listener.h"
#include "storage/kv/database_directory.h"
#include "storage/kv/deferred_deletions.h"
#include "storage/kv/log_check.h"
#include "storage/kv/log_error_filter.h"
#include "storage/kv/log_order.h"
#include "storage/kv/log_types.h"
#include "storage/kv/rocksdb_options.h"
#include "storage/kv/secondary_watch.h"
#include "storage/kv/short_lived_directories.h"
#include "storage/kv/status.h"
#include "storage/kv/storage_counters.h"

namespace bennu {

// The order of the members matters, because they are destroyed from the bottom up.
struct Storage::Instance {
  std::optional<DatabaseDirectory> directory;
  std::unique_ptr<rocksdb::Env> env;
  std::optional<SecondaryWatch> watch;
  rocksdb::ColumnFamilyOptions familyOptions;
  std::shared_ptr<DamageListener> damage = std::make_shared<DamageListener>();
  std::shared_ptr<StorageCounters> counters = std::make_shared<StorageCounters>();
  std::unique_ptr<rocksdb::DB> db;
  ColumnFamilyPtr metadata;
  std::map<std::string, ColumnFamilyPtr> opened;

  void open(const StorageOptions& options);
  void openReadOnly(const StorageOptions& options);
};

void Storage::Instance::open(const StorageOptions& options) {
  rocksdb::DBOptions databaseOptions = makeDatabaseOptions(options);
  databaseOptions.create_if_missing = !directory || directory->isNew();
  databaseOptions.listeners = {damage, std::make_shared<LogErrorFilter>()};
  if (options.keepsCounters) databaseOptions.statistics = counters;
  databaseOptions.env = watch ? &watch->env() : env.get();
  const std::string path = directory ? directory->dataPath().string() : "/memory";
  if (!databaseOptions.info_log) databaseOptions.info_log = makeLogger(path, databaseOptions);

  std::vector<std::string> names;
  const rocksdb::Status listed = rocksdb::DB::ListColumnFamilies(databaseOptions, path, &names);
  if (!databaseOptions.create_if_missing) check(listed, "Opening the database");
  if (!listed.ok()) names = {rocksdb::kDefaultColumnFamilyName};
  std::vector<rocksdb::ColumnFamilyDescriptor> descriptors;
  descriptors.reserve(names.size());
  for (const std::string& name : names) descriptors.emplace_back(name, familyOptions);

  // Only a secondary instance may be opened while a writer is running. Because it is given its own
  // logger, it writes no file.
  std::vector<rocksdb::ColumnFamilyHandle*> handles;
  check(options.isReadOnly && directory
            ? rocksdb::DB::OpenAsSecondary(databaseOptions, path, path, descriptors, &handles, &db)
            : rocksdb::DB::Open(databaseOptions, path, descriptors, &handles, &db),
        "Opening the database");
  for (rocksdb::ColumnFamilyHandle* handle : handles) {
    const std::string& name = handle->GetName();
    ColumnFamilyPtr& family = name == rocksdb::kDefaultColumnFamilyName ? metadata : opened[name];
    family = std::make_shared<const ColumnFamily>(*db, handle);
  }
}

void Storage::Instance::openReadOnly(const StorageOptions& options) {
  constexpr int maxAttempts = 20;
  for (int attempt = 0; attempt < maxAttempts; ++attempt) {
    watch.emplace(directory->dataPath());
    bool endsInZeros = false;
    try {
      if (!options.salvages) endsInZeros = !checkLogs(directory->dataPath()).empty();
      open(options);
      watch->requireSstFiles(*db);
      if (!watch->lostRaceWithWriter()) return;
    } catch (const SQLException&) {
      if (!db && endsInZeros && !watch->lostRaceWithWriter())
        fail(ErrorCode::CannotOpen,
             "Cannot open {}: after a loss of power, it must first be opened without ReadOnly.",
             options.directory->string());
      if (!watch->lostRaceWithWriter() || attempt + 1 == maxAttempts) throw;
    }
    opened.clear();
    metadata = nullptr;
    db = nullptr;
  }
  fail(ErrorCode::CannotOpen,
       "Cannot open {}: its writer replaces files faster than they can be opened.",
       options.directory->string());
}

Storage::Storage(const StorageOptions& options)
    : options_(options), instance_(std::make_unique<Instance>()) {
  if (options.directory) {
    instance_->directory.emplace(*options.directory, options.isReadOnly);
    instance_->env = DeferredDeletions::newEnv(
        withLogsInOrder(withNoRecycledRecords(withShortLivedDirectories())));
    if (!options.isReadOnly && !options.salvages && !instance_->directory->isNew()) {
      for (const ZeroedEnd& end : checkLogs(instance_->directory->dataPath())) end.cutOff();
    }
  } else {
    instance_->env.reset(rocksdb::NewMemEnv(rocksdb::Env::Default()));
  }
  instance_->familyOptions = makeFamilyOptions(options);
  if (options.directory && options.isReadOnly) {
    instance_->openReadOnly(options);
  } else {
    instance_->open(options);
  }
  if (instance_->directory && instance_->directory->isNew()) instance_->directory->markCreated();
  if (std::error_code ignored; !scratchDirectory().empty())
    std::filesystem::remove_all(scratchDirectory(), ignored);
}

Storage::Usage Storage::usage() const {
  using Properties = rocksdb::DB::Properties;
  const StorageCounters& counters = *instance_->counters;
  Usage usage{counters.getTickerCount(rocksdb::BLOCK_CACHE_HIT),
              counters.getTickerCount(rocksdb::BLOCK_CACHE_MISS),
              counters.getTickerCount(rocksdb::STALL_MICROS)};
  rocksdb::DB& db = *instance_->db;
  db.GetIntProperty(Properties::kBlockCacheUsage, &usage.cacheBytes);
  db.GetAggregatedIntProperty(Properties::kSizeAllMemTables, &usage.bufferBytes);
  db.GetAggregatedIntProperty(Properties::kTotalSstFilesSize, &usage.fileBytes);
  return usage;
}

std::filesystem::path Storage::scratchDirectory() const {
  return options_.directory && !options_.isReadOnly ? *options_.directory / "scratch" : "";
}

std::filesystem::path Storage::filesDirectory() const {
  return options_.directory ? *options_.directory / "files" : "/files-in-memory";
}

FileSystem Storage::fileSystem() const {
  return options_.directory ? FileSystem() : FileSystem(*instance_->env);
}

Storage::~Storage() = default;

const ColumnFamily& Storage::metadata() const { return *instance_->metadata; }

std::map<std::string, ColumnFamilyPtr> Storage::takeOpenedFamilies() {
  return std::exchange(instance_->opened, {});
}

ColumnFamilyPtr Storage::createFamily(const std::string& name) {
  rocksdb::ColumnFamilyHandle* handle = nullptr;
  const rocksdb::Status status =
      instance_->db->CreateColumnFamily(instance_->familyOptions, name, &handle);
  // If there is a handle, the column family was created. An error then only means that RocksDB's
  // OPTIONS file is out of date, and Bennu never reads that file.
  if (!handle) check(status, "Creating a store");
  return std::make_shared<const ColumnFamily>(*instance_->db, handle);
}

void Storage::dropFamily(const ColumnFamily& family) {
  const rocksdb::Status status = instance_->db->DropColumnFamily(family.handle());
  // As in createFamily(), a failure to write the OPTIONS file is harmless. Only the text of the
  // message distinguishes that failure from others.
  if (status.ToString().find("Unable to persist options") == std::string::npos)
    check(status, "Dropping a store");
}

bool Storage::isDamaged(const ColumnFamily& family) const {
  return instance_->damage->hasFoundDamage(family.handle()->GetID());
}

SnapshotPtr Storage::snapshot() const {
  return std::make_shared<const Snapshot>(*instance_->db, options_.isReadOnly);
}

std::uint64_t Storage::latestSequence() const { return instance_->db->GetLatestSequenceNumber(); }

std::uint64_t Storage::oldestReadSequence() const {
  const std::uint64_t latest = latestSequence();
  std::uint64_t oldest = 0;
  instance_->db->GetIntProperty(rocksdb::DB::Properties::kOldestSnapshotSequence, &oldest);
  return oldest == 0 ? latest : oldest;
}

void Storage::write(WriteBatch& batch, Durability durability) {
  rocksdb::WriteOptions options;
  options.sync = durability == Durability::Disk && options_.directory;
  options.disableWAL = durability == Durability::None || !options_.directory;
  check(instance_->db->Write(options, &batch.handle()), "Writing");
}

void Storage::syncLog() {
  WriteBatch nothing;
  write(nothing, Durability::Disk);
}

void Storage::syncLogConcurrently() {
  if (options_.directory) check(instance_->db->SyncWAL(), "Writing");
}

void Storage::flushBeforeClosing(std::span<const ColumnFamilyPtr> families) noexcept {
  if (options_.isReadOnly || !options_.directory) return;
  std::vector<rocksdb::ColumnFamilyHandle*> handles{metadata().handle()};
  for (const ColumnFamilyPtr& family : families) handles.push_back(family->handle());
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;
  // A failure is ignored, because the write-ahead log still has everything.
  instance_->db->Flush(options, handles).PermitUncheckedError();
}

}  // namespace bennu
