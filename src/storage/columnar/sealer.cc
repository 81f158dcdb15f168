#include "storage/columnar/sealer.h"

#include <algorithm>
#include <set>

#include "storage/columnar/chunk_plan.h"

namespace bennu {
namespace {

constexpr std::size_t maxChunkBytes = std::size_t{16} << 20;
// Building a chunk takes about four times the chunk's size in memory.
constexpr std::size_t chunksInBudget = 16;

// Returns whether a patched chunk should be sealed again, and updates `seen`. Sealing reads a row
// in about the time that a scan reads a patch row. Once scans have read as many patch rows as the
// chunk has rows, waiting has therefore cost as much as sealing.
bool isDue(const Chunk& chunk, Sealer::Watch::Seen& seen) {
  constexpr int roundsUntilIdle = 4;
  const std::uint64_t patchRows = chunk.patchRows;
  const std::uint64_t added = patchRows - std::min(patchRows, seen.patchRows);
  seen.patchRows = patchRows;
  seen.quietRounds = added == 0 ? std::min(seen.quietRounds + 1, roundsUntilIdle) : 0;
  if (patchRows == 0) return false;
  if (chunk.patchRowsRead >= chunk.rows()) return true;
  if (seen.quietRounds >= roundsUntilIdle) return patchRows > chunk.rows() / 512;
  return added <= chunk.rows() / 512 && patchRows > chunk.rows() / 16;
}

// Evicts the chunk's cached patch if no scan has read it for many rounds.
void forgetIdlePatch(Chunk& chunk, Sealer::Watch::Seen& seen) {
  constexpr int roundsKept = 20;
  const std::uint64_t read = chunk.patchRowsRead;
  seen.unreadRounds =
      std::exchange(seen.patchRowsRead, read) == read ? (seen.unreadRounds + 1) % roundsKept : 1;
  if (seen.unreadRounds == 0) chunk.patchCache.clear();
}

}  // namespace

// One sealing pass over a store. The caller must hold the store's `passMutex`.
class Sealer::Pass {
 public:
  Pass(const Sealer& sealer, const SealTarget& target, const Cancellation& cancellation,
       const Guideposts* keySample = nullptr)
      : sealer_(sealer), target_(target), cancellation_(cancellation), keySample_(keySample) {}

  // `pool` is null for a background pass, which stops early if a statement is waiting to seal.
  void run(const ChunkFilter& isStale, bool coversGaps, WorkerPool* pool) {
    pool_ = pool;
    ChunkSet::Backlog& backlog = target_.chunks.backlog();
    if (coversGaps) backlog.written = backlog.unsealed = backlog.scanned = 0;
    try {
      const std::uint64_t leftOver = seal(isStale, coversGaps);
      if (coversGaps) backlog.leftOver = leftOver;
    } catch (const SQLException& error) {
      // The next round resumes a pass that was cancelled or timed out. A pass that failed in any
      // other way is retried only when there is new work.
      if (hasCode(error, ErrorCode::Cancelled) || hasCode(error, ErrorCode::TimedOut))
        ++backlog.unsealed;
      throw;
    }
  }

 private:
  // Returns the approximate number of rows left unsealed.
  std::uint64_t seal(const ChunkFilter& isStale, bool coversGaps) {
    const ChunkListPtr chunks = target_.chunks.forScan();
    const std::vector<UnsealedRun> runs =
        findUnsealedRuns(*chunks, target_.layout, isStale, coversGaps);
    ProgressMeter& progress = cancellation_.progress();
    progress.expect(ProgressMeter::Phase::Sealing, 0);
    std::vector<ChunkPlan> plans(runs.size());
    forEach(runs.size(), [&](std::size_t i) {
      plans[i] =
          planChunks(target_.rows, runs[i], keySample_, sealer_.limits_, [&] { checkpoint(); });
    });
    std::atomic<std::uint64_t> rowsLeft = 0;
    for (const ChunkPlan& plan : plans) rowsLeft += plan.rows;

    // A few rows are just as fast to read unsealed, and a small table then needs no key space for
    // segments.
    const std::size_t chunkRows = sealer_.limits_.rows;
    if (chunks->sealed.empty() && rowsLeft < chunkRows / 16) return rowsLeft;
    std::vector<std::pair<const KeySpan*, std::uint64_t>> spans;
    for (const ChunkPlan& plan : plans) {
      const std::uint64_t rows = plan.rows / plan.spans.size();
      if (rows <= chunkRows / 512) continue;
      for (const KeySpan& span : plan.spans) spans.emplace_back(&span, rows);
    }
    progress.expect(ProgressMeter::Phase::Sealing, spans.size());
    forEach(spans.size(), [&](std::size_t i) {
      checkpoint();
      progress.advance(1);
      if (buildChunk(sealer_.definitions_, target_, *spans[i].first, sealer_.limits_,
                     sealer_.budget_, cancellation_)) {
        rowsLeft -= spans[i].second;
        ++sealer_.chunksSealed_;
      }
    });

    // A stale chunk that was not replaced would stay due for ever, so it is closed.
    for (const UnsealedRun& run : runs) {
      for (const ChunkPtr& chunk : run.staleChunks) chunk->close();
    }
    target_.chunks.collectGarbage();
    return rowsLeft;
  }

  void forEach(std::size_t count, const std::function<void(std::size_t)>& work) const {
    if (pool_) return pool_->forEach(count, work);
    for (std::size_t i = 0; i < count; ++i) work(i);
  }

  void checkpoint() const {
    cancellation_.check();
    if (!pool_ && target_.chunks.waitingPasses > 0) {
      fail(ErrorCode::Cancelled, "Sealing gave way to a statement.");
    }
  }

  const Sealer& sealer_;
  const SealTarget& target_;
  const Cancellation& cancellation_;
  const Guideposts* keySample_;
  WorkerPool* pool_ = nullptr;
};

Sealer::Sealer(const TableDefinitions& definitions, MemoryBudget& budget, WorkerPool& pool,
               std::size_t chunkRows)
    : definitions_(definitions), budget_(budget), pool_(pool) {
  constexpr std::size_t minChunkBytes = std::size_t{64} << 10;
  const std::size_t bytesPerWorker = budget.limit() / chunksInBudget / pool.parallelism();
  limits_ = {chunkRows, std::clamp(bytesPerWorker, minChunkBytes, maxChunkBytes)};
}

void Sealer::sealNow(const SealTarget& target, const Cancellation& cancellation,
                     const Guideposts* keySample) const {
  if (!target.table.options.isColumnar) return;
  ChunkSet& chunks = target.chunks;
  ++chunks.waitingPasses;
  const std::scoped_lock lock(chunks.passMutex);
  --chunks.waitingPasses;
  chunks.collectGarbage();
  const auto isStale = [&](const Chunk& chunk) {
    return chunk.patchRows > 0 ||
           (target.layout.holds(writeTimeColumn) && !chunk.hasColumn(writeTimeColumn));
  };
  Pass(*this, target, cancellation, keySample).run(isStale, /*coversGaps=*/true, &pool_);
  chunks.reclaimSpace(cancellation);
}

// Returns whether the rows outside chunks should be sealed in this round. Under steady writes, a
// pass waits until as many rows have been written as it will read. That keeps the cost per written
// row low, even if the new chunks are soon discarded.
bool Sealer::areGapsDue(ChunkSet::Backlog& backlog, Watch& watch) const {
  const std::uint64_t written = backlog.written;
  const std::uint64_t unsealed = backlog.unsealed;
  const std::uint64_t added = written - std::min(written, std::exchange(watch.written, written));
  const std::uint64_t leftOver = backlog.leftOver;
  if (backlog.scanned >= 4 * std::max<std::uint64_t>(written + unsealed + leftOver, limits_.rows))
    return true;
  if (added > unsealed / 512)
    return written >= std::max<std::uint64_t>(limits_.rows, unsealed + leftOver);
  return unsealed > 0 || !watch.hasLookedAtGaps ||
         written > std::max<std::uint64_t>(limits_.rows / 64, leftOver / 8);
}

void Sealer::sealWhatIsDue(const SealTarget& target, Watch& watch,
                           const Cancellation& cancellation) const {
  ChunkSet& chunks = target.chunks;
  const std::unique_lock lock(chunks.passMutex, std::try_to_lock);
  if (!lock) return;
  // A round can take a long time, so the definition is looked up again. A statement may have
  // enabled segments and sealed the table since the round began.
  const TablePtr definition = definitions_.latestTable(target.table.id);
  if (!definition) return;
  if (!definition->options.isColumnar) {
    watch = {};
    return chunks.dropAll(/*isFinal=*/false);
  }
  chunks.collectGarbage();

  std::set<std::uint64_t> due;
  std::map<std::uint64_t, Watch::Seen> earlier = std::exchange(watch.chunks, {});
  const ChunkListPtr list = chunks.forScan();
  for (const ChunkPtr& chunk : list->sealed) {
    if (chunk->patchRows == 0) continue;
    Watch::Seen& seen = watch.chunks[chunk->generation] = earlier[chunk->generation];
    forgetIdlePatch(*chunk, seen);
    if (isDue(*chunk, seen)) due.insert(chunk->generation);
  }
  const bool coversGaps = areGapsDue(chunks.backlog(), watch);
  if (!coversGaps && due.empty()) return;
  if (coversGaps) watch = {.chunks = std::move(watch.chunks), .hasLookedAtGaps = true};
  const auto isStale = [&](const Chunk& chunk) { return due.contains(chunk.generation); };
  Pass(*this, target, cancellation).run(isStale, coversGaps, nullptr);
}

}  // namespace bennu
