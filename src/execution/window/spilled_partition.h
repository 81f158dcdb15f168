#pragma once

#include <array>
#include <map>
#include <vector>

#include "base/functions/aggregate_function.h"
#include "execution/pipeline/row_spool.h"

namespace bennu {

// One partition of a window that is too large for memory. Its rows lie on disk in blocks, a few of
// which are cached, and the window is computed for one block at a time.
class SpilledPartition {
 public:
  // The aggregates of one call that outlast a block.
  struct Totals {
    // A segment tree whose leaves are the blocks, or else one group for the whole partition.
    std::unique_ptr<Accumulator> states;
    VectorBuffer whole;  // The result of that one group.
    MemoryReservation memory;
  };

  SpilledPartition(std::vector<DataType> types, ExecutionContext& context);

  // `startsPeers` has a flag for each row, which is set if the row starts a group of peers.
  void append(const Batch& rows, std::span<const std::int64_t> startsPeers);
  void finish();

  [[nodiscard]] RowIndex size() const { return size_; }
  [[nodiscard]] std::size_t blockCount() const { return rows_.blockCount(); }
  // Returns the position of a block's first row. `block` may be blockCount().
  [[nodiscard]] RowIndex startOf(std::size_t block) const { return starts_[block]; }
  [[nodiscard]] std::size_t blockOf(RowIndex position) const;

  // Returns a block's rows in flat vectors, with the flags as an extra last column. The batch is
  // valid until a few other blocks have been read.
  const Batch& read(std::size_t block);
  // Returns the first position from `position` on that starts a group of peers, or else size().
  [[nodiscard]] RowIndex nextPeersFrom(RowIndex position);

  [[nodiscard]] Totals& totalsOf(const WindowCall& call);

 private:
  struct CachedBlock {
    std::size_t block = SIZE_MAX;
    std::uint64_t lastUse = 0;
    RowSpool::Cursor cursor;
    const Batch* rows = nullptr;
  };

  MemoryBudget& budget_;
  RowSpool rows_;
  RowIndex size_ = 0;
  std::vector<RowIndex> starts_{0};
  std::array<CachedBlock, 6> cache_;
  std::uint64_t uses_ = 0;
  std::map<const WindowCall*, Totals> totals_;
};

}  // namespace bennu
