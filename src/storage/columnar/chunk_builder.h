// Builds and seals one chunk from a store's rows.
#pragma once

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "storage/columnar/seal_target.h"

namespace bennu {

// The target size of a chunk.
struct ChunkLimits {
  std::size_t rows = 0;
  std::size_t bytes = 0;  // The total size of the stored keys and values.

  [[nodiscard]] std::size_t blockRows() const {
    return std::clamp<std::size_t>(rows / 4, 1, batchRows);
  }
};

// Seals the rows in `span`, which is a span of stored keys within one salt bucket. Returns false
// and leaves the rows unsealed if there are none, if they far exceed `limits`, if they do not fit
// the memory budget, or if the store has been dropped.
bool buildChunk(const TableDefinitions& definitions, const SealTarget& target, const KeySpan& span,
                const ChunkLimits& limits, MemoryBudget& budget, const Cancellation& cancellation);

}  // namespace bennu
