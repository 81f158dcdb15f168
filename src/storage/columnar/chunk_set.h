// The chunks of one store, through their whole life.
//
// One rule keeps every answer right: while a chunk's stored header is not void, each commit to its
// span also writes to its patch. So a header is stored only after all commits know of the chunk,
// and is made void before any forgets it. Both are ordered by the log, and so survive any crash.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <span>

#include "storage/columnar/chunk.h"
#include "storage/kv/storage.h"

namespace bennu {

// Thread-safe. No commit or scan ever waits for it.
class ChunkSet {
 public:
  // What tells the sealer that the rows outside chunks deserve a visit. Each is in rows, since the
  // last one.
  struct Backlog {
    std::atomic<std::uint64_t> written = 0;
    std::atomic<std::uint64_t> unsealed = 0;  // Those of chunks that were given up.
    std::atomic<std::uint64_t> scanned = 0;   // Those that long scans had to read one by one.
    std::atomic<std::uint64_t> leftOver = 0;  // Those that it read, and could not seal.
  };

  // Keeps the set as it is, for a writer that goes round the patches.
  class Freeze {
   public:
    explicit Freeze(ChunkSet& set);
    [[nodiscard]] const ChunkList& chunks() const { return *chunks_; }
    // Makes void the headers of the chunks that have been closed, and of those being built.
    void retireClosed() { set_.retireClosed(/*includesBuilding=*/true); }

   private:
    ChunkSet& set_;
    std::unique_lock<std::mutex> lock_;
    ChunkListPtr chunks_;
  };

  [[nodiscard]] static std::string familyNameOf(StoreId store);

  // `family` is null if the store has none yet. If its headers cannot be read, it is dropped.
  ChunkSet(Storage& storage, StoreId store, ColumnFamilyPtr family);

  [[nodiscard]] ColumnFamilyPtr family() const;
  [[nodiscard]] Backlog& backlog() { return backlog_; }
  [[nodiscard]] const PatchCache::Tally& cachedPatchBytes() const { return cachedPatchBytes_; }

  [[nodiscard]] ChunkListPtr forScan() const;
  // The caller holds the list until its batch is written, and no longer: changes wait for that.
  [[nodiscard]] ChunkListPtr forCommit() const;

  // Starts a chunk. A snapshot that is taken after this, and the chunk's patch, have every row of
  // `span` between them. Null if the store has been dropped.
  [[nodiscard]] ChunkPtr begin(KeySpan span);
  // Stores it, in place of the chunks that it overlaps, unless it has been retired meanwhile.
  // `segments` has one entry for each column of the header.
  void seal(const ChunkPtr& chunk, ChunkHeader header, std::span<const std::string> segments);
  void abandon(Chunk& chunk) noexcept;

  // For a scan whose read of a chunk failed. If the fault is in the files, no chunk is trusted.
  void reportDamage(Chunk& chunk, bool isFileDamaged);
  void reportDamagedFiles() { hasDamagedFiles_ = true; }

  // Deletes the chunks that are closed, damaged or abandoned.
  void collectGarbage();
  // Gives their space back to the file system: at once, or else when there is enough of it.
  void reclaimSpace(const Cancellation& cancellation, bool isAtOnce = false);
  // Deletes every chunk. After `isFinal`, none can be begun.
  void dropAll(bool isFinal);

  // One sealing pass runs at a time. One in the background gives way when `waitingPasses` is set.
  std::mutex passMutex;
  std::atomic<int> waitingPasses = 0;

 private:
  void load();
  void findPatches(const ChunkList& list) const;
  // These require changeMutex_.
  void replaceList(ChunkList list);
  void retireClosed(bool includesBuilding);
  void dropFamily();
  void write(WriteBatch& batch) { storage_.write(batch, Durability::Process); }

  Storage& storage_;
  StoreId store_;
  Backlog backlog_;
  PatchCache::Tally cachedPatchBytes_ = std::make_shared<std::atomic<std::size_t>>(0);
  std::atomic<bool> hasDamagedFiles_ = false;

  std::mutex changeMutex_;
  bool isDropped_ = false;
  std::uint64_t nextGeneration_ = 1;
  std::uint64_t deadRows_ = 0;
  std::future<void> commitsLeft_;  // Ready once the last copy of forCommit_ has gone.

  mutable std::mutex pointerMutex_;
  ColumnFamilyPtr family_;
  ChunkListPtr forScan_;
  ChunkListPtr forCommit_;
};

}  // namespace bennu
