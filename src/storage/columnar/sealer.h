// Decides which of a store's rows to seal, and when.
#pragma once

#include <map>

#include "base/common/worker_pool.h"
#include "storage/columnar/chunk_builder.h"
#include "storage/statistics/guideposts.h"

namespace bennu {

// Thread-safe. Nothing that it does changes an answer.
class Sealer {
 public:
  static constexpr std::size_t defaultChunkRows = 65'536;

  // What the background saw of a store on its last round, from which it tells what is quiet.
  struct Watch {
    struct Seen {
      std::uint64_t patchRows = 0;
      int quietRounds = 0;
      std::uint64_t patchRowsRead = 0;
      int unreadRounds = 0;
    };
    std::map<std::uint64_t, Seen> chunks;  // By generation.
    std::uint64_t written = 0;
    bool hasLookedAtGaps = false;
  };

  // All three must outlive it.
  Sealer(const TableDefinitions& definitions, MemoryBudget& budget, WorkerPool& pool,
         std::size_t chunkRows);

  [[nodiscard]] std::size_t chunkRows() const { return limits_.rows; }

  [[nodiscard]] std::uint64_t chunksSealed() const { return chunksSealed_; }

  // Seals, on all threads, every row of the store that is in no chunk or in a patch.
  void sealNow(const SealTarget& target, const Cancellation& cancellation,
               const Guideposts* keySample = nullptr) const;

  // One round of background work, on this thread: seals what is quiet, and what scans have lost
  // more time to than sealing takes.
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
