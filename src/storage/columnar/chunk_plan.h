// Finds the parts of a store that want sealing, and cuts them into chunks.
#pragma once

#include <functional>
#include <vector>

#include "storage/columnar/chunk_builder.h"
#include "storage/statistics/guideposts.h"

namespace bennu {

// Stored keys, in one salt bucket, that are in no chunk or in stale ones.
struct UnsealedRun {
  KeySpan span;
  std::vector<ChunkPtr> staleChunks;
  // A chunk beside it, which a run of few rows joins so that chunks do not dwindle.
  ChunkPtr neighbour;
};

using ChunkFilter = std::function<bool(const Chunk&)>;

// Without `coversGaps`, only stale chunks make runs.
[[nodiscard]] std::vector<UnsealedRun> findUnsealedRuns(const ChunkList& chunks,
                                                        const RowLayout& layout,
                                                        const ChunkFilter& isStale,
                                                        bool coversGaps);

struct ChunkPlan {
  std::vector<KeySpan> spans;  // Of even size, and with no gaps between them.
  std::uint64_t rows = 0;
};

// Reads the run's keys, unless there is a `keySample` that is fine enough. It calls `checkpoint`,
// which may throw, about once a batch.
[[nodiscard]] ChunkPlan planChunks(const ColumnFamily& family, const UnsealedRun& run,
                                   const Guideposts* keySample, const ChunkLimits& limits,
                                   const std::function<void()>& checkpoint);

}  // namespace bennu
