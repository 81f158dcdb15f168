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

  // `scan` must outlive this object.
  explicit ChunkPatch(const StoreScan& scan) : scan_(scan) {}

  // Reads the stored patch and overlays the connection's pending rows. Keeps the rows that are
  // within the morsel and among the scan's keys. A partly selected block may produce rows outside
  // those keys, so its other patch rows are kept too, as deletions that hide the rows that they
  // replaced.
  void load(const Morsel& morsel);
  // Finds each patch row's position in the segments. `columns` must have been started on the chunk.
  void locate(ChunkColumns& columns);

  // Returns the patch rows in key order.
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  // Returns the patch rows of one block. locate() must have been called.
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
  // Holds the rows, unless they come unchanged from `cached_`.
  std::shared_ptr<PatchCache::Entry> own_;
  bool isLocated_ = false;
  bool isWhole_ = false;  // Whether the rows are exactly the whole stored patch.
  std::span<const Row> rows_;
  std::vector<std::size_t> blockStarts_;
};

}  // namespace bennu
