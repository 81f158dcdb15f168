// Manages the chunks of one store, from their creation to their deletion.
//
// One invariant keeps results correct: while a chunk's stored header is valid, every commit to the
// chunk's span also writes to its patch. A header is therefore stored only after all commits know
// of the chunk, and is invalidated before any commit stops patching it. The write-ahead log
// preserves both orderings, so the invariant survives a crash.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <span>

#include "storage/columnar/chunk.h"
#include "storage/columnar/segment_encoder.h"
#include "storage/kv/storage.h"

namespace bennu {

// This class is thread-safe. Commits and scans never wait for a change to the set.
class ChunkSet {
 public:
  // Counters that tell the sealer when the rows outside chunks are worth a pass. Each counts rows
  // since the last such pass.
  struct Backlog {
    std::atomic<std::uint64_t> written = 0;
    std::atomic<std::uint64_t> unsealed = 0;  // Rows of chunks that were discarded.
    std::atomic<std::uint64_t> scanned = 0;   // Rows that long scans had to read one by one.
    std::atomic<std::uint64_t> leftOver = 0;  // Rows that the last pass read but did not seal.
  };

  // Blocks changes to the set while it exists. It is for a writer that bypasses the patches.
  class Freeze {
   public:
    explicit Freeze(ChunkSet& set);
    [[nodiscard]] const ChunkList& chunks() const { return *chunks_; }
    // Invalidates the headers of the chunks that are closed or still being built.
    void retireClosed() { set_.retireClosed(/*includesBuilding=*/true); }

   private:
    ChunkSet& set_;
    std::unique_lock<std::mutex> lock_;
    ChunkListPtr chunks_;
  };

  [[nodiscard]] static std::string keySpaceNameOf(StoreId store);

  // `keySpace` is the store's segment key space, or null if it has none yet. If the headers
  // cannot be read, the key space is dropped.
  ChunkSet(Storage& storage, StoreId store, KeySpacePtr keySpace, Placement placement);

  [[nodiscard]] KeySpacePtr keySpace() const;
  [[nodiscard]] Backlog& backlog() { return backlog_; }
  [[nodiscard]] const PatchCache::Tally& cachedPatchBytes() const { return cachedPatchBytes_; }

  [[nodiscard]] ChunkListPtr forScan() const;
  // Returns the chunks that a commit must patch. The caller must hold the list until its batch is
  // written, and no longer, because changes to the set wait for its release.
  [[nodiscard]] ChunkListPtr forCommit() const;

  // Registers a new chunk, which commits then patch. Together, a snapshot taken after this call and
  // the chunk's patch hold every row of `span`. Returns null if the store has been dropped.
  [[nodiscard]] ChunkPtr begin(KeySpan span);
  // Stores the chunk and replaces the chunks that it overlaps. Does nothing if the chunk has been
  // retired in the meantime. `columns` has one entry for each column of the header.
  void seal(const ChunkPtr& chunk, ChunkHeader header, std::span<const EncodedColumn> columns);
  // Closes a chunk that is still being built, so that collectGarbage() deletes it.
  void abandon(Chunk& chunk) noexcept;

  // Closes a chunk that a scan failed to read. If `isFileDamaged` is set, the next collectGarbage()
  // drops all of the store's chunks.
  void reportDamage(Chunk& chunk, bool isFileDamaged);
  void reportDamagedFiles(const KeySpace& segments) { storage_.reportDamage(segments); }

  // Deletes the chunks that are closed, damaged or abandoned.
  void collectGarbage();
  // Compacts the key space to return the space of deleted chunks to the file system. Unless
  // `isAtOnce` is set, it does so only when enough space has accumulated.
  void reclaimSpace(const Cancellation& cancellation, bool isAtOnce = false);
  // Deletes every chunk. If `isFinal` is set, no chunk can be started afterwards.
  void dropAll(bool isFinal);

  // Only one sealing pass runs at a time. A background pass stops early if `waitingPasses` is not
  // zero.
  std::mutex passMutex;
  std::atomic<int> waitingPasses = 0;

 private:
  void load();
  void findPatches(const ChunkList& list) const;
  // The next three functions require the caller to hold `changeMutex_`.
  void replaceList(ChunkList list);
  void retireClosed(bool includesBuilding);
  void dropKeySpace();
  void write(WriteBatch& batch) { storage_.write(batch, Durability::Process); }

  Storage& storage_;
  StoreId store_;
  Placement placement_;
  Backlog backlog_;
  PatchCache::Tally cachedPatchBytes_ = std::make_shared<std::atomic<std::size_t>>(0);

  std::mutex changeMutex_;
  bool isDropped_ = false;
  std::uint64_t nextGeneration_ = 1;
  std::uint64_t deadRows_ = 0;
  // Becomes ready when the last copy of `forCommit_` is released.
  std::future<void> commitsFinished_;

  mutable std::mutex pointerMutex_;
  KeySpacePtr keySpace_;
  ChunkListPtr forScan_;
  ChunkListPtr forCommit_;
};

}  // namespace bennu
