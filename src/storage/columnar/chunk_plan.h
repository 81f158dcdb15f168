// Finds the parts of a store that need sealing, and splits them into chunks.
#pragma once

#include <functional>
#include <vector>

#include "storage/columnar/chunk_builder.h"
#include "storage/statistics/guideposts.h"

namespace bennu {

// A contiguous span of stored keys, within one salt bucket, that only stale chunks cover, if any.
struct UnsealedRun {
  KeySpan span;
  std::vector<ChunkPtr> staleChunks;
  // An adjacent sealed chunk, or null. A run with few rows is merged with it, so that chunks do not
  // become ever smaller.
  ChunkPtr neighbour;
};

using ChunkFilter = std::function<bool(const Chunk&)>;

// Returns the runs to seal, in key order. If `coversGaps` is false, the runs consist only of stale
// chunks, and keys that are in no chunk are left out.
[[nodiscard]] std::vector<UnsealedRun> findUnsealedRuns(const ChunkList& chunks,
                                                        const RowLayout& layout,
                                                        const ChunkFilter& isStale,
                                                        bool coversGaps);

struct ChunkPlan {
  std::vector<KeySpan> spans;  // Contiguous spans with about equal amounts of data.
  std::uint64_t rows = 0;
};

// Splits a run into the spans of its new chunks. Reads the run's rows, unless `keySample` is given
// and is fine enough. Calls `checkpoint`, which may throw, at regular intervals while reading.
[[nodiscard]] ChunkPlan planChunks(const KeySpace& keySpace, const UnsealedRun& run,
                                   const Guideposts* keySample, const ChunkLimits& limits,
                                   const std::function<void()>& checkpoint);

}  // namespace bennu
