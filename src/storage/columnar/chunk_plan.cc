#include "storage/columnar/chunk_plan.h"

#include <algorithm>
#include <cmath>

#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

// Receives the pieces of one bucket in ascending order, and merges adjacent unsealed pieces into
// runs.
class RunFinder {
 public:
  explicit RunFinder(std::vector<UnsealedRun>& runs) : runs_(runs) {}

  void addUnsealed(const KeySpan& span, const ChunkPtr& stale) {
    if (!isInRun_) runs_.push_back({.span = span, .neighbour = std::exchange(freeChunk_, nullptr)});
    isInRun_ = true;
    runs_.back().span.high = span.high;
    if (stale) runs_.back().staleChunks.push_back(stale);
  }

  // Ends the current run. A chunk becomes the neighbour of at most one run.
  void addSealed(const ChunkPtr& chunk) {
    const bool isClaimed = std::exchange(isInRun_, false) && !runs_.back().neighbour;
    if (isClaimed) runs_.back().neighbour = chunk;
    freeChunk_ = isClaimed ? nullptr : chunk;
  }

 private:
  std::vector<UnsealedRun>& runs_;
  bool isInRun_ = false;
  ChunkPtr freeChunk_;
};

// Keys that lie about a sixteenth of a chunk apart. They are the candidates for chunk boundaries.
struct Samples {
  static constexpr std::size_t inChunk = 16;

  std::vector<std::string> keys;
  std::uint64_t rows = 0;
};

// The bytes added to each row's size, to allow for its overhead while a chunk is built.
constexpr std::size_t overheadOfRow = 64;

// Takes the samples from `keySample`, without reading any rows. Returns nullopt if the key sample
// is too coarse for these limits, or if the span is short.
std::optional<Samples> sampleFromKeySample(const Guideposts& keySample, const KeySpan& span,
                                           const ChunkLimits& limits) {
  const std::size_t first = keySample.countAtOrBelow(span.low);
  const std::size_t end = keySample.countBelow(span.high);
  Samples samples{{span.low}, keySample.estimate(span).rows};
  double passed = 0;  // The distance covered so far, in sample intervals.
  for (std::size_t post = first + 1; post < end; ++post) {
    const DataSize gap = keySample.sizeBelow(post) - keySample.sizeBelow(post - 1);
    const double step = Samples::inChunk *
                        std::max(static_cast<double>(gap.rows) / static_cast<double>(limits.rows),
                                 static_cast<double>(gap.bytes + gap.rows * overheadOfRow) /
                                     static_cast<double>(limits.bytes));
    if (step > 1) return std::nullopt;
    passed += step;
    if (passed >= static_cast<double>(samples.keys.size()))
      samples.keys.emplace_back(keySample.key(post));
  }
  return samples.keys.size() > Samples::inChunk ? std::optional(samples) : std::nullopt;
}

Samples sample(const KeySpace& keySpace, const KeySpan& span, const ChunkLimits& limits,
               const std::function<void()>& checkpoint) {
  const std::size_t rowsApart = std::max<std::size_t>(limits.rows / Samples::inChunk, 1);
  const std::size_t bytesApart = limits.bytes / Samples::inChunk;
  Samples samples;
  std::size_t rows = rowsApart;
  std::size_t bytes = 0;
  Cursor cursor(keySpace, nullptr, Direction::Forward, /*fillsCache=*/false);
  for (bool more = cursor.start(span); more; more = cursor.step()) {
    if (rows >= rowsApart || bytes >= bytesApart) {
      checkpoint();
      samples.keys.emplace_back(cursor.key());
      rows = bytes = 0;
    }
    ++rows;
    ++samples.rows;
    bytes += cursor.key().size() + cursor.value().size() + overheadOfRow;
  }
  return samples;
}

}  // namespace

std::vector<UnsealedRun> findUnsealedRuns(const ChunkList& chunks, const RowLayout& layout,
                                          const ChunkFilter& isStale, bool coversGaps) {
  std::vector<UnsealedRun> runs;
  for (int bucket = 0; bucket < bucketCount(layout); ++bucket) {
    KeySpan rest = KeySpan().under(keyPrefix(layout, bucket));
    std::optional<RunFinder> finder(std::in_place, runs);
    const auto addGap = [&](const KeySpan& gap) {
      if (gap.isEmpty()) return;
      if (coversGaps) {
        finder->addUnsealed(gap, nullptr);
      } else {
        finder.emplace(runs);
      }
    };
    for (const ChunkPtr& chunk :
         std::span(chunks.sealed).subspan(chunks.firstEndingAbove(rest.low))) {
      if (chunk->span.low >= rest.high) break;
      addGap({rest.low, chunk->span.low});
      isStale(*chunk) ? finder->addUnsealed(chunk->span, chunk) : finder->addSealed(chunk);
      rest.low = chunk->span.high;
    }
    addGap(rest);
  }
  return runs;
}

ChunkPlan planChunks(const KeySpace& keySpace, const UnsealedRun& run, const Guideposts* keySample,
                     const ChunkLimits& limits, const std::function<void()>& checkpoint) {
  const std::size_t samplesInChunk = std::min(Samples::inChunk, limits.rows);
  KeySpan span = run.span;
  std::optional<Samples> sampled =
      keySample ? sampleFromKeySample(*keySample, span, limits) : std::nullopt;
  Samples samples = sampled ? std::move(*sampled) : sample(keySpace, span, limits, checkpoint);
  if (run.neighbour && samples.keys.size() <= samplesInChunk / 4) {
    span = {std::min(span.low, run.neighbour->span.low),
            std::max(span.high, run.neighbour->span.high)};
    samples = sample(keySpace, span, limits, checkpoint);
  }

  // A chunk that has grown a little is not worth splitting.
  const std::size_t count = samples.keys.size();
  const std::size_t chunks =
      std::max<std::size_t>((count + samplesInChunk * 3 / 4) / samplesInChunk, 1);
  ChunkPlan plan{.rows = samples.rows};
  for (std::size_t chunk = 1; chunk < chunks; ++chunk) {
    const std::string& cut = samples.keys[chunk * count / chunks];
    plan.spans.push_back({std::exchange(span.low, cut), cut});
  }
  plan.spans.push_back(std::move(span));
  return plan;
}

}  // namespace bennu
