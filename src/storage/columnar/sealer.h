// Decides which of a store's rows to seal, and when.
#pragma once

#include <map>

#include "base/common/worker_pool.h"
#include "storage/columnar/chunk_builder.h"
#include "storage/statistics/guideposts.h"

namespace bennu {

// This class is thread-safe. Sealing never changes the result of a query.
class Sealer {
 public:
  static constexpr std::size_t defaultChunkRows = 65'536;

  // The state of a store at the previous background round. The sealer compares it with the current
  // state to find the parts that are no longer being written.
  struct Watch {
    struct Seen {
      std::uint64_t patchRows = 0;
      int quietRounds = 0;
      std::uint64_t patchRowsRead = 0;
      int unreadRounds = 0;
    };
    std::map<std::uint64_t, Seen> chunks;  // The patched chunks, by generation.
    std::uint64_t written = 0;
    bool hasLookedAtGaps = false;
  };

  // `definitions`, `budget` and `pool` must outlive the sealer.
  Sealer(const TableDefinitions& definitions, MemoryBudget& budget, WorkerPool& pool,
         std::size_t chunkRows);

  [[nodiscard]] std::size_t chunkRows() const { return limits_.rows; }

  [[nodiscard]] std::uint64_t chunksSealed() const { return chunksSealed_; }

  // Seals every row of the store that is outside a chunk or in a patch, using all worker threads.
  // Spans with very few rows are left unsealed.
  void sealNow(const SealTarget& target, const Cancellation& cancellation,
               const Guideposts* keySample = nullptr) const;

  // Runs one round of background sealing on the calling thread. It seals the parts that are no
  // longer being written, and the parts that have cost scans more time than sealing them takes.
  void sealWhatIsDue(const SealTarget& target, Watch& watch,
                     const Cancellation& cancellation) const;

 private:
  class Pass;

  [[nodiscard]] bool areGapsDue(ChunkSet::Backlog& backlog, Watch& watch) const;

  const TableDefinitions& definitions_;
  MemoryBudget& budget_;
  WorkerPool& pool_;
  ChunkLimits limits_;
  mutable std::atomic<std::uint64_t> chunksSealed_ = 0;
};

}  // namespace bennu
