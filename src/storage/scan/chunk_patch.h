// The rows of a chunk that have changed since it was sealed, as one scan sees them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "storage/columnar/chunk_columns.h"
#include "storage/scan/store_scan.h"

namespace bennu {

class ChunkPatch {
 public:
  using Row = PatchRow;

  // `scan` must outlive it.
  explicit ChunkPatch(const StoreScan& scan) : scan_(scan) {}

  // Reads the stored patch, and lays the connection's pending rows over it. Keeps the rows within
  // the unit that are among the scan's keys. A block that is partly wanted may give rows from
  // beside those keys, so its other rows stay too, as deletions that hide what they have replaced.
  void load(const Morsel& morsel);
  // Finds the place of each row. `columns` has been started on the chunk.
  void locate(ChunkColumns& columns);

  // In key order.
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  // Requires locate().
  [[nodiscard]] std::span<const Row> rowsOf(std::size_t block) const {
    return rows_.subspan(blockStarts_[block], blockStarts_[block + 1] - blockStarts_[block]);
  }

 private:
  void loadStored(const KeySpan& span);
  void addPending(const KeySpan& span);
  void findBlocks();
  void keepWithinKeys(const Morsel& morsel);
  void findPositions(ChunkColumns& columns);
  void findBlockStarts();

  const StoreScan& scan_;
  Chunk* chunk_ = nullptr;
  std::shared_ptr<const PatchCache::Entry> cached_;
  std::shared_ptr<PatchCache::Entry> own_;  // The rows, unless they are just those of the cache.
  bool isLocated_ = false;
  bool isWhole_ = false;  // It is all of the stored patch, and nothing else.
  std::span<const Row> rows_;
  std::vector<std::size_t> blockStarts_;
};

}  // namespace bennu
