#include "storage/kv/storage.h"

#include <rocksdb/db.h>
#include <rocksdb/env.h>

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/common/threads.h"
#include "storage/kv/background_env.h"
#include "storage/kv/block_cache.h"
#include "storage/kv/cached_write.h"
#include "storage/kv/damage_listener.h"
#include "storage/kv/database_directory.h"
#include "storage/kv/deferred_deletions.h"
#include "storage/kv/descriptor_shortage.h"
#include "storage/kv/log_check.h"
#include "storage/kv/log_error_filter.h"
#include "storage/kv/log_order.h"
#include "storage/kv/log_types.h"
#include "storage/kv/process_exit.h"
#include "storage/kv/reader_lock.h"
#include "storage/kv/rocksdb_options.h"
#include "storage/kv/row_cache.h"
#include "storage/kv/secondary_watch.h"
#include "storage/kv/shared_family.h"
#include "storage/kv/short_lived_directories.h"
#include "storage/kv/stalled_writes.h"
#include "storage/kv/status.h"
#include "storage/kv/storage_counters.h"
#include "storage/kv/volume_files.h"

namespace bennu {
namespace {

constexpr std::string_view sharedName = "shared";

JournalWriter* journalOf(const StorageOptions& options) {
  return options.volume ? options.volume->writer() : nullptr;
}

// Returns the path of one of the database's folders, in the file system that RocksDB uses.
std::filesystem::path folderOf(const StorageOptions& options, std::string_view name) {
  return options.directory.value_or(options.volume ? VolumeFiles::root : "/memory") / name;
}

bool isDerivedName(std::string_view name) { return name.ends_with(Storage::derivedSuffix); }

}  // namespace

// The order of the members matters, because they are destroyed from the bottom up.
struct Storage::Instance {
  std::optional<DatabaseDirectory> directory;
  std::optional<ReaderLock> readers;
  std::shared_ptr<VolumeFiles> volumeFiles;
  std::unique_ptr<rocksdb::Env> env;
  std::optional<SecondaryWatch> watch;
  std::unique_ptr<rocksdb::Env> backgroundEnv;
  std::shared_ptr<rocksdb::Cache> blockCache;
  rocksdb::ColumnFamilyOptions familyOptions;
  std::shared_ptr<DamageListener> damage = std::make_shared<DamageListener>();
  std::shared_ptr<StorageCounters> counters = std::make_shared<StorageCounters>();
  std::unique_ptr<rocksdb::DB> db;
  std::optional<RowCache> rowCache;
  KeySpacePtr metadata;
  // A read-only database keeps these, to open its key spaces again when it catches up.
  std::map<std::string, ColumnFamilyPtr> openedFamilies;
  std::mutex sharedMutex;
  // The shared column families, by name. There is one for rows, and one for segments. A damaged one
  // for segments is replaced, and stays here until its last key space has been dropped.
  std::map<std::string, std::shared_ptr<SharedFamily>> shared;
  std::atomic<std::size_t> ownFamilyCount = 0;
  ProcessExit exit;
  std::map<std::string, KeySpacePtr> opened;

  [[nodiscard]] ColumnFamilyPtr createFamily(const std::string& name) const;
  [[nodiscard]] bool isDamaged(const ColumnFamily& family) const {
    return damage->hasFoundDamage(family.handle()->GetID());
  }
  // Requires `sharedMutex`.
  [[nodiscard]] SharedFamily& sharedFamilyFor(Storage& storage, bool isDerived);
  void openKeySpaces(Storage& storage);

  void open(const StorageOptions& options);
  void openReadOnly(const StorageOptions& options);
  [[nodiscard]] LogSizes shownSizes() const {
    return watch ? watch->shownSizes() : volumeFiles->shownSizes();
  }
  [[nodiscard]] LogSizes latestSizes() const {
    return watch ? measureLogs(directory->dataPath()) : volumeFiles->latestSizes();
  }
};

void Storage::Instance::open(const StorageOptions& options) {
  rocksdb::DBOptions databaseOptions = makeDatabaseOptions(options);
  const std::string path = folderOf(options, "data");
  const bool isNewVolume = volumeFiles && env->FileExists(path + "/CURRENT").IsNotFound();
  if (isNewVolume && options.isReadOnly)
    options.volume->directory().refuse("its writer had not yet created it");
  databaseOptions.create_if_missing =
      options.isInMemory() || isNewVolume || (directory && directory->isNew());
  databaseOptions.listeners = {damage, std::make_shared<LogErrorFilter>()};
  if (options.keepsCounters) databaseOptions.statistics = counters;
  backgroundEnv = withOwnThreads(watch ? watch->env() : *env);
  databaseOptions.env = backgroundEnv.get();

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
  // RocksDB starts its timer from the thread that opens the first database.
  runOnThread("bennu-rocksdb", [&] {
    check(
        options.isReadOnly && !options.isInMemory()
            ? rocksdb::DB::OpenAsSecondary(databaseOptions, path, path, descriptors, &handles, &db)
            : rocksdb::DB::Open(databaseOptions, path, descriptors, &handles, &db),
        "Opening the database");
  });
  for (rocksdb::ColumnFamilyHandle* handle : handles) {
    openedFamilies[handle->GetName()] = std::make_shared<const ColumnFamily>(*db, handle);
  }
  if (volumeFiles && options.isReadOnly) volumeFiles->requireNoDamage();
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
    openedFamilies.clear();
    db = nullptr;
  }
  fail(ErrorCode::CannotOpen,
       "Cannot open {}: its writer replaces files faster than they can be opened.",
       options.directory->string());
}

void Storage::Instance::openKeySpaces(Storage& storage) {
  shared.clear();
  opened.clear();
  for (const auto& [name, family] : openedFamilies) {
    if (name == rocksdb::kDefaultColumnFamilyName) {
      metadata = std::make_shared<const KeySpace>(family, name);
    } else if (!name.starts_with(sharedName)) {
      ownFamilyCount += !isDerivedName(name);
      opened[name] = std::make_shared<const KeySpace>(family, name, "", storage.rowCacheFor(name));
    } else {
      const auto holder = std::make_shared<SharedFamily>(storage, family, isDerivedName(name));
      try {
        opened.merge(holder->load());
        shared[name] = holder;
      } catch (const SQLException&) {
        if (!isDerivedName(name)) throw;
        // Commits would not patch these segments, so no later opening may find them.
        if (!storage.options().isReadOnly) family->drop();
      }
    }
  }
  if (!storage.options().isReadOnly) openedFamilies.clear();
}

ColumnFamilyPtr Storage::Instance::createFamily(const std::string& name) const {
  rocksdb::ColumnFamilyHandle* handle = nullptr;
  const rocksdb::Status status = db->CreateColumnFamily(familyOptions, name, &handle);
  // If there is a handle, the column family exists. Only RocksDB's OPTIONS file is out of date, and
  // Bennu never reads that file.
  if (!handle) check(status, "Creating a store");
  return std::make_shared<const ColumnFamily>(*db, handle);
}

SharedFamily& Storage::Instance::sharedFamilyFor(Storage& storage, bool isDerived) {
  for (int number = 0;; ++number) {
    const std::string name =
        fmt::format("{}{}{}", sharedName, number, isDerived ? derivedSuffix : "");
    if (!shared.contains(name))
      shared.emplace(name, std::make_shared<SharedFamily>(storage, createFamily(name), isDerived));
    if (SharedFamily& found = *shared.at(name); !isDamaged(found.family())) return found;
  }
}

Storage::Storage(const StorageOptions& options)
    : options_(options), instance_(std::make_unique<Instance>()) {
  if (options.directory) {
    instance_->directory.emplace(*options.directory, options.isReadOnly);
    instance_->readers.emplace(*options.directory, options.isReadOnly);
    instance_->env = DeferredDeletions::newEnv(withLogsInOrder(
        withNoRecycledRecords(withRetryableShortages(withShortLivedDirectories()))));
    if (!options.isReadOnly && !options.salvages && !instance_->directory->isNew()) {
      for (const ZeroedEnd& end : checkLogs(instance_->directory->dataPath())) end.cutOff();
    }
  } else if (options.volume) {
    instance_->volumeFiles = std::make_shared<VolumeFiles>(*options.volume);
    instance_->env = DeferredDeletions::newEnv(instance_->volumeFiles);
    if (!options.isReadOnly) instance_->volumeFiles->clearFolder(ingestionDirectory());
  } else {
    instance_->env.reset(rocksdb::NewMemEnv(rocksdb::Env::Default()));
  }
  const Storage* owner = options.sharesCacheWith;
  instance_->blockCache = owner ? owner->instance_->blockCache : makeBlockCache(options.cacheBytes);
  if (owner) instance_->counters = owner->instance_->counters;
  instance_->familyOptions = makeFamilyOptions(instance_->blockCache);
  if (options.volume) replaceSlowdownsWithStops(instance_->familyOptions);
  instance_->rowCache.emplace(instance_->blockCache);
  if (options.directory && options.isReadOnly) {
    instance_->openReadOnly(options);
    instance_->readers->releaseBefore(latestSequence());
  } else {
    instance_->open(options);
  }
  if (instance_->directory && !options.isReadOnly) instance_->directory->markCurrentFormat();
  instance_->openKeySpaces(*this);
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
  usage.rowCacheBytes = instance_->rowCache->bytesHeld();
  return usage;
}

std::filesystem::path Storage::scratchDirectory() const {
  if (options_.isReadOnly || options_.isInMemory()) return "";
  return (options_.volume ? options_.volume->localFolder() : *options_.directory) / "scratch";
}

std::filesystem::path Storage::ingestionDirectory() const { return folderOf(options_, "scratch"); }

std::filesystem::path Storage::filesDirectory() const {
  return options_.isInMemory() ? "/files-in-memory" : folderOf(options_, "files");
}

FileSystem Storage::fileSystem() const {
  return options_.directory ? machineFileSystem() : FileSystem(*instance_->env);
}

FileSystem Storage::machineFileSystem() const {
  return FileSystem(options_.directory ? instance_->directory->permissions()
                                       : std::filesystem::perms::owner_all);
}

Storage::~Storage() = default;

RowCache* Storage::rowCacheFor(std::string_view keySpace) const {
  return isDerivedName(keySpace) ? nullptr : &*instance_->rowCache;
}

const KeySpace& Storage::metadata() const { return *instance_->metadata; }

std::map<std::string, KeySpacePtr> Storage::takeOpenedKeySpaces() {
  return std::exchange(instance_->opened, {});
}

bool Storage::isBehind() const { return instance_->shownSizes() != instance_->latestSizes(); }

// A secondary instance does not learn of new column families, so only the log is followed.
bool Storage::catchUp() {
  Instance& instance = *instance_;
  LogSizes latest = instance.latestSizes();
  if (!haveSameManifests(latest, instance.shownSizes())) return false;
  instance.watch ? instance.watch->show(std::move(latest)) : instance.volumeFiles->catchUp();
  if (!instance.db->TryCatchUpWithPrimary().ok()) return false;
  // The writer deletes a log only after it has changed the manifest.
  if (!haveSameManifests(instance.latestSizes(), instance.shownSizes())) return false;
  if (instance.readers) instance.readers->releaseBefore(latestSequence());
  instance.openKeySpaces(*this);
  return true;
}

KeySpacePtr Storage::createKeySpace(const std::string& name, Placement placement) {
  const bool isOwn = placement == Placement::Automatic
                         ? instance_->ownFamilyCount < options_.ownFamilies
                         : placement == Placement::Own;
  if (!isOwn) {
    const std::scoped_lock lock(instance_->sharedMutex);
    return instance_->sharedFamilyFor(*this, isDerivedName(name)).create(name);
  }
  ColumnFamilyPtr family = instance_->createFamily(name);
  instance_->ownFamilyCount += !isDerivedName(name);
  return std::make_shared<const KeySpace>(std::move(family), name, "", rowCacheFor(name));
}

void Storage::dropKeySpace(const KeySpace& space) {
  if (!space.isShared()) {
    space.family().drop();
    instance_->ownFamilyCount -= !isDerivedName(space.name());
    return;
  }
  const std::scoped_lock lock(instance_->sharedMutex);
  const std::string& name = space.family().handle()->GetName();
  SharedFamily& holder = *instance_->shared.at(name);
  holder.drop(space);
  if (isDamaged(space) && holder.dropFamilyIfEmpty()) instance_->shared.erase(name);
}

bool Storage::isDamaged(const KeySpace& space) const {
  return instance_->isDamaged(space.family());
}

void Storage::reportDamage(const KeySpace& space) {
  instance_->damage->recordDamage(space.family().handle()->GetID());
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

bool Storage::isReadBefore(std::uint64_t sequence) const {
  return oldestReadSequence() < sequence ||
         (instance_->readers && instance_->readers->isHeldBefore(sequence));
}

void Storage::write(WriteBatch& batch, Durability durability) {
  rocksdb::WriteOptions options;
  const bool isShipped = durability == Durability::Remote && options_.volume;
  options.sync = durability >= Durability::Disk && !isShipped && !options_.isInMemory();
  options.disableWAL = durability == Durability::None || options_.isInMemory();
  rocksdb::DB& db = *instance_->db;
  batch.cachedWrite().run(db, [&] {
    const rocksdb::Status status =
        writeUnlessStuck(db, options, batch.handle(), journalOf(options_), instance_->exit);
    if (!status.ok()) requireClaim();
    check(status, "Writing");
  });
  try {
    if (isShipped) awaitDurability(durability);
  } catch (const SQLException& error) {
    // Such a write only prepares a statement's work, so it is not the statement that is in doubt.
    if (!hasCode(error, ErrorCode::CommitInDoubt)) throw;
    fail(ErrorCode::Io, "Writing failed: the store of {} does not answer.",
         options_.volume->options().url);
  }
}

void Storage::syncLog() {
  WriteBatch nothing;
  write(nothing, Durability::Disk);
}

void Storage::syncLogConcurrently() {
  if (!options_.isInMemory()) check(instance_->db->SyncWAL(), "Writing");
}

void Storage::requireClaim() const {
  if (const JournalWriter* journal = journalOf(options_)) journal->requireClaim();
}

void Storage::admitCommit(Durability durability, const Cancellation& cancellation) const {
  if (JournalWriter* journal = journalOf(options_))
    journal->admit(durability == Durability::Remote, cancellation);
}

// Once the claim has been released, the local folder can no longer vouch for a commit.
void Storage::awaitDurability(Durability durability) const {
  JournalWriter* journal = journalOf(options_);
  if (journal && (durability == Durability::Remote || journal->isReleased()))
    journal->awaitShipped();
}

void Storage::prepareForExit() const noexcept {
  if (options_.isReadOnly) return;
  JournalWriter* journal = journalOf(options_);
  if (journal) options_.volume->blobs().stopUploads();
  instance_->exit.begin(*instance_->db);
  if (journal) journal->release();
}

void Storage::verifyObjects(const Cancellation& cancellation) const {
  if (instance_->volumeFiles) instance_->volumeFiles->verifyBlobs(cancellation);
}

void Storage::flushBeforeClosing(std::span<const KeySpacePtr> spaces) noexcept {
  if (options_.isReadOnly || options_.isInMemory()) return;
  if (const JournalWriter* journal = journalOf(options_); journal && journal->isFailing()) return;
  std::set<rocksdb::ColumnFamilyHandle*> distinct{metadata().family().handle()};
  for (const KeySpacePtr& space : spaces) distinct.insert(space->family().handle());
  for (const auto& [name, holder] : instance_->shared) distinct.insert(holder->family().handle());
  const std::vector handles(distinct.begin(), distinct.end());
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;
  // A failure is ignored, because the write-ahead log still has everything.
  instance_->db->Flush(options, handles).PermitUncheckedError();
}

}  // namespace bennu
