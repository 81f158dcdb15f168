// Seals one chunk.
#pragma once

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "storage/columnar/seal_target.h"

namespace bennu {

// How large a chunk should be.
struct ChunkLimits {
  std::size_t rows = 0;
  std::size_t bytes = 0;  // Of its stored keys and values.

  [[nodiscard]] std::size_t blockRows() const {
    return std::clamp<std::size_t>(rows / 4, 1, batchRows);
  }
};

// Makes a chunk of the rows in `span`, of stored keys within one salt bucket. Returns false, and
// leaves them unsealed, if there are none, far more than `limits` allow, or too many for the
// budget.
bool buildChunk(const TableDefinitions& definitions, const SealTarget& target, const KeySpan& span,
                const ChunkLimits& limits, MemoryBudget& budget, const Cancellation& cancellation);

}  // namespace bennu
