#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "storage/kv/column_family.h"
#include "storage/kv/file_system.h"
#include "storage/kv/write_batch.h"

namespace bennu {

struct StorageOptions {
  std::optional<std::filesystem::path> directory;  // Absent for a database in memory.
  bool isReadOnly = false;  // Then it shows the data as of its opening, beside any writer.
  std::size_t cacheBytes = 0;
  std::size_t threads = 1;
  bool keepsCounters = true;
  bool salvages =
      false;  // It opens with a damaged or missing log, and drops the commits from there on.
};

// What a write survives once it has returned.
enum class Durability : std::uint8_t {
  None,     // Nothing, until its family is flushed. For data that no one can see yet.
  Process,  // The end of the process.
  Disk,     // The loss of power.
};

// One open RocksDB. Thread-safe. Every family, snapshot and cursor must be gone before it is.
class Storage {
 public:
  // Ends the name of a family whose data can be made again. Damage there stops no write.
  static constexpr std::string_view derivedSuffix = ".segments";

  struct Usage {
    std::uint64_t cacheHits = 0;
    std::uint64_t cacheMisses = 0;
    std::uint64_t stallMicros = 0;
    std::uint64_t cacheBytes = 0;
    std::uint64_t bufferBytes = 0;
    std::uint64_t fileBytes = 0;
  };

  explicit Storage(const StorageOptions& options);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] const StorageOptions& options() const { return options_; }

  [[nodiscard]] Usage usage() const;

  // Where temporary files go. Each opening empties it. An empty path if the database is in memory
  // or read-only.
  [[nodiscard]] std::filesystem::path scratchDirectory() const;

  // Where the database's Parquet files go unless a table says otherwise, and what that is on.
  [[nodiscard]] std::filesystem::path filesDirectory() const;
  [[nodiscard]] FileSystem fileSystem() const;

  // Holds the catalog and the guideposts.
  [[nodiscard]] const ColumnFamily& metadata() const;
  // Hands over, once, the other families that were there at opening.
  [[nodiscard]] std::map<std::string, ColumnFamilyPtr> takeOpenedFamilies();
  // These are durable, but are not part of any batch.
  [[nodiscard]] ColumnFamilyPtr createFamily(const std::string& name);
  // Requires that nothing writes to the family again: that would stop all writes until a reopen.
  void dropFamily(const ColumnFamily& family);
  // Whether a compaction has found damage in a derived family, which should then be dropped.
  [[nodiscard]] bool isDamaged(const ColumnFamily& family) const;

  [[nodiscard]] SnapshotPtr snapshot() const;
  // Rises with every write.
  [[nodiscard]] std::uint64_t latestSequence() const;
  // That of the oldest snapshot, or the latest if there is none.
  [[nodiscard]] std::uint64_t oldestReadSequence() const;
  void write(WriteBatch& batch, Durability durability);
  // Makes every write so far survive the loss of power.
  void syncLog();
  // The same, while other threads go on writing. Only straight after a write that succeeded:
  // RocksDB never recovers from a failed sync of an empty log.
  void syncLogBesideWriters();

  // Moves what these families hold in memory to files, so that the next opening replays no log.
  void flushBeforeClosing(std::span<const ColumnFamilyPtr> families) noexcept;

 private:
  struct Instance;

  StorageOptions options_;
  std::unique_ptr<Instance> instance_;
};

}  // namespace bennu
