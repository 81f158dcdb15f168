#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "storage/kv/file_system.h"
#include "storage/kv/key_space.h"
#include "storage/kv/write_batch.h"

namespace bennu {

class Cancellation;
class Storage;
class Volume;

struct StorageOptions {
  // A database is in a directory, in a bucket, or else in memory.
  std::optional<std::filesystem::path> directory;
  std::shared_ptr<Volume> volume;
  // A read-only database sees the data as of when it was opened or last caught up, and can be open
  // alongside a writer.
  bool isReadOnly = false;
  std::size_t cacheBytes = 0;
  std::size_t threads = 1;
  bool keepsCounters = true;
  // If set, the database opens despite a damaged or missing log, and drops the commits from that
  // point on.
  bool salvages = false;
  // The number of stores that get a column family of their own whatever their size.
  std::size_t ownFamilies = defaultOwnFamilies;

  // If this is set, the database's time stands still at it.
  std::optional<std::int64_t> fixedTime;
  // If this is set, the database shares the block cache and the counters of that one.
  const Storage* sharesCacheWith = nullptr;

  static constexpr std::size_t defaultOwnFamilies = 32;

  [[nodiscard]] bool isInMemory() const { return !directory && !volume; }
};

// Says whether a new key space gets a column family of its own.
enum class Placement : std::uint8_t {
  Automatic,  // It does, unless StorageOptions::ownFamilies stores have one already.
  Own,
  Shared,
};

// Says which failures a write survives once it has returned.
enum class Durability : std::uint8_t {
  // The write survives nothing until its column family is flushed. This suits data that no reader
  // can see yet.
  None,
  Process,  // The write survives the end of the process.
  Disk,     // The write survives a loss of power.
  // The write survives the loss of the machine, if the database is in a bucket. Otherwise this is
  // Disk.
  Remote,
};

// One open RocksDB database. It is thread-safe. Every key space, snapshot and cursor must be
// destroyed before the Storage is.
class Storage {
 public:
  // The name suffix of a derived key space, whose data can be rebuilt. Damage in such a key space
  // does not stop writes.
  static constexpr std::string_view derivedSuffix = ".segments";

  struct Usage {
    std::uint64_t cacheHits = 0;
    std::uint64_t cacheMisses = 0;
    std::uint64_t stallMicros = 0;
    std::uint64_t cacheBytes = 0;
    std::uint64_t bufferBytes = 0;
    std::uint64_t fileBytes = 0;
    std::uint64_t rowCacheBytes = 0;  // These are part of `cacheBytes`.
  };

  explicit Storage(const StorageOptions& options);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] const StorageOptions& options() const { return options_; }

  [[nodiscard]] Usage usage() const;

  // Returns the directory for temporary files, which is emptied whenever the database is opened for
  // writing. The path is empty if the database is in memory or read-only.
  [[nodiscard]] std::filesystem::path scratchDirectory() const;

  // Returns the directory, in RocksDB's file system, for the files that an ingestion is writing.
  [[nodiscard]] std::filesystem::path ingestionDirectory() const;

  // Returns the directory for Parquet files, which a table uses unless it names its own.
  [[nodiscard]] std::filesystem::path filesDirectory() const;
  // Returns the file system that filesDirectory() is on.
  [[nodiscard]] FileSystem fileSystem() const;
  // Returns the file system for the database's files outside its directory. They are as private as
  // it is.
  [[nodiscard]] FileSystem machineFileSystem() const;

  // Returns the default column family, which holds the catalog and the guideposts.
  [[nodiscard]] const KeySpace& metadata() const;
  // Hands over the other key spaces that existed when the database was opened. Later calls return
  // an empty map.
  [[nodiscard]] std::map<std::string, KeySpacePtr> takeOpenedKeySpaces();

  // Returns whether a read-only database lacks anything that its writer has done. In a bucket, that
  // is as far as the volume has polled.
  [[nodiscard]] bool isBehind() const;
  // Applies the writer's new commits to a read-only database, and opens its key spaces again. The
  // earlier ones must all have been destroyed. Returns false if the writer has changed its files,
  // and this object must then be replaced.
  [[nodiscard]] bool catchUp();

  // Creating and dropping a key space are not atomic with any write batch. Both are durable by the
  // time that any later write is.
  [[nodiscard]] KeySpacePtr createKeySpace(const std::string& name, Placement placement);
  // Requires that nothing writes to the key space again.
  void dropKeySpace(const KeySpace& space);
  // Returns whether damage has been found in the files of a derived key space, which the caller
  // should then drop. Damage in a shared column family counts for all of its key spaces.
  [[nodiscard]] bool isDamaged(const KeySpace& space) const;
  void reportDamage(const KeySpace& space);

  // Returns the row cache for the key space of this name, or null if that is a derived one.
  [[nodiscard]] RowCache* rowCacheFor(std::string_view keySpace) const;

  [[nodiscard]] SnapshotPtr snapshot() const;
  // Returns the latest sequence number, which rises with every write.
  [[nodiscard]] std::uint64_t latestSequence() const;
  // Returns the sequence number of the oldest snapshot, or latestSequence() if there is no
  // snapshot.
  [[nodiscard]] std::uint64_t oldestReadSequence() const;
  // Returns whether a snapshot, or a read-only opening in any process, sees a state before
  // `sequence`.
  [[nodiscard]] bool isReadBefore(std::uint64_t sequence) const;
  void write(WriteBatch& batch, Durability durability);
  // Syncs the write-ahead log, so that every write in it survives a loss of power.
  void syncLog();
  // Syncs the log without blocking other writers. Call it only straight after a successful write,
  // because RocksDB never recovers from a failed sync of an empty log.
  void syncLogConcurrently();

  // These four functions do nothing unless the database is written to a bucket. JournalWriter says
  // what they throw. A commit calls the second before it writes, and the third once it has released
  // its locks.
  void requireClaim() const;
  void admitCommit(Durability durability, const Cancellation& cancellation) const;
  void awaitDurability(Durability durability) const;
  // Stops compactions, ships what has been written and releases the claim, because the process is
  // ending.
  void prepareForExit() const noexcept;
  // Throws Corruption if the database is in a bucket, and an object of its files is missing or
  // damaged.
  void verifyObjects(const Cancellation& cancellation) const;

  // Flushes the memtables of the metadata and of `spaces`, so that there is no log to replay when
  // the database is next opened.
  void flushBeforeClosing(std::span<const KeySpacePtr> spaces) noexcept;

 private:
  struct Instance;

  StorageOptions options_;
  std::unique_ptr<Instance> instance_;
};

}  // namespace bennu
