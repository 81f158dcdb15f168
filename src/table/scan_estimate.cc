#include "table/scan_estimate.h"

#include <algorithm>

#include "codec/key_navigation.h"
#include "codec/row_key.h"
#include "table/skip_cursor.h"
#include "table/table_scan.h"

namespace bennu {
namespace {

constexpr std::size_t mostEstimatedSpans = 64;

Extent atMost(const Extent& extent, const Extent& limit) {
  return extent.rows < limit.rows ? extent : limit;
}

Extent estimateSpan(const Guideposts& guideposts, const RowLayout& layout, const KeySpan& span) {
  // Salt spreads rows evenly, so one bucket speaks for all.
  const Extent one = guideposts.estimate(span.under(keyPrefix(layout, 0)));
  const auto buckets = static_cast<std::uint64_t>(bucketCount(layout));
  return {one.rows * buckets, one.bytes * buckets};
}

// Whether the set is whole spans, of which at least one is long enough to measure.
bool canResolve(const Guideposts& guideposts, const RowLayout& layout, const KeySet& keys) {
  bool hasLongSpan = false;
  std::size_t spans = 0;
  const bool isPlain = forEachSpan(keys, [&](const KeySpan& span, bool isExact) {
    hasLongSpan |= guideposts.canResolve(span.under(keyPrefix(layout, 0)));
    return isExact && ++spans < mostEstimatedSpans;
  });
  return isPlain && hasLongSpan;
}

// Of a few buckets, which speak for all.
ScanSize count(Store& store, const RowLayout& layout, const KeySet& keys,
               const MeasureLimits& limits, const Cancellation& cancellation) {
  constexpr int mostCountedBuckets = 4;
  const std::optional<int> soleBucket = soleBucketOf(keys, layout);
  const int buckets = soleBucket ? 1 : bucketCount(layout);
  const int counted = std::min(buckets, mostCountedBuckets);
  const auto scaled = [&](std::uint64_t amount) { return amount * buckets / counted; };

  const StoreView view{&layout, &store};
  SkipCursor cursor(view, keys, Direction::Forward, /*fillsCache=*/true, cancellation);
  cursor.stopAfterSkips(limits.seeks);
  const KeySpan bounds = boundsOf(keys);
  std::uint64_t rows = 0;
  for (int bucket = 0; bucket < counted; ++bucket) {
    bool more = cursor.start(soleBucket.value_or(bucket), bounds);
    for (; more && scaled(++rows) < limits.rows; more = cursor.step()) {
      if (rows % batchRows == 0) cancellation.check();
    }
    if (more || cursor.skips() >= limits.seeks)
      return {scaled(rows), scaled(cursor.skips()) + buckets, true};
  }
  return {scaled(rows), scaled(cursor.skips()) + buckets};
}

}  // namespace

ScanSize measureScan(Store& store, const RowLayout& layout, const KeySet& keys,
                     const MeasureLimits& limits, const Cancellation& cancellation) {
  // With nothing better to go on, a condition is taken to leave this part of the rows.
  constexpr std::uint64_t oneIn = 4;
  if (const auto points = countPoints(keys, layout.key.size(), TableScan::mostLookups))
    return {*points, *points};
  const std::shared_ptr<const Guideposts> guideposts = store.guideposts();
  const std::uint64_t allRows = store.estimateRows();
  // So that counting costs less than the start of a scan of the whole table.
  const auto mostCountedForGuess = std::clamp<std::uint64_t>(allRows / 16, 512, 4096);
  const std::uint64_t buckets = bucketCount(layout);
  if (keys.isEverything() && allRows > mostCountedForGuess) return {allRows, buckets};
  if (!keys.isEverything() && canResolve(*guideposts, layout, keys)) {
    return {estimateScan(*guideposts, layout, keys)->rows, buckets};
  }
  // A seek to each leading value, and one within it.
  const std::uint64_t knownSeeks =
      limits.skipsLeadingColumn ? 2 * guideposts->summary().leadingValues : 0;
  if (knownSeeks > limits.seeks) return {0, knownSeeks, true};

  MeasureLimits counted = limits;
  const bool guesses =
      limits.mayGuess && allRows > mostCountedForGuess * oneIn && limits.rows > mostCountedForGuess;
  if (guesses) counted.rows = mostCountedForGuess;
  ScanSize size = count(store, layout, keys, counted, cancellation);
  size.seeks = std::max(size.seeks, knownSeeks);
  if (!guesses || size.rows < mostCountedForGuess) return size;
  const std::optional<Extent> estimate =
      limits.skipsLeadingColumn ? std::nullopt : estimateScan(*guideposts, layout, keys);
  return {std::max(size.rows, std::min(estimate ? estimate->rows : allRows, allRows / oneIn)),
          size.seeks};
}

std::optional<Extent> estimateScan(const Guideposts& guideposts, const RowLayout& layout,
                                   const KeySet& keys) {
  if (!guideposts.wereCollected()) return std::nullopt;
  const Extent total = guideposts.summary().total;
  if (keys.isEverything()) return total;
  if (const auto points = countPoints(keys, layout.key.size(), TableScan::mostLookups)) {
    return Extent{*points, *points * total.bytes / std::max<std::uint64_t>(total.rows, 1)};
  }
  Extent sum;
  std::size_t spans = 0;
  const bool isComplete = forEachSpan(keys, [&](const KeySpan& span, bool /*isExact*/) {
    sum = sum + estimateSpan(guideposts, layout, span);
    return ++spans < mostEstimatedSpans;
  });
  const Extent whole = atMost(estimateSpan(guideposts, layout, boundsOf(keys)), total);
  return isComplete ? atMost(sum, whole) : whole;
}

}  // namespace bennu
