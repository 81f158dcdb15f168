#include "storage/scan/scan_estimate.h"

#include <algorithm>

#include "storage/codec/key_navigation.h"
#include "storage/codec/row_key.h"
#include "storage/scan/skip_cursor.h"
#include "storage/scan/store_scan.h"

namespace bennu {
namespace {

constexpr std::size_t maxEstimatedSpans = 64;
// Without better information, a predicate is assumed to keep one row in this many.
constexpr std::uint64_t defaultSelectivityDivisor = 4;

using Buckets = std::vector<int>;

bool isArchived(const RowLayout& layout, int bucket) {
  return layout.ranges && rangeOf(layout, bucket).isArchived;
}

Buckets bucketsInStore(const Store& store, const RowLayout& layout, const ScanKeys& wanted) {
  Buckets buckets;
  listBuckets(layout, wanted, buckets);
  // Archived ranges are skipped only in a store that has files, because a local index keeps the
  // entries of an archived range.
  if (store.hasFiles())
    std::erase_if(buckets, [&](int bucket) { return isArchived(layout, bucket); });
  return buckets;
}

DataSize atMost(const DataSize& dataSize, const DataSize& limit) {
  return dataSize.rows < limit.rows ? dataSize : limit;
}

DataSize estimateSpan(const Guideposts& guideposts, const RowLayout& layout, const Buckets& buckets,
                      const KeySpan& span) {
  DataSize sum;
  DataSize one;
  int range = -1;
  for (const int bucket : buckets) {
    // Salting spreads rows evenly, so one bucket's estimate serves for every bucket of its range.
    if (std::exchange(range, bucket / saltCount(layout)) != bucket / saltCount(layout))
      one = guideposts.estimate(span.under(keyPrefix(layout, bucket)));
    sum = sum + one;
  }
  return sum;
}

DataSize estimateKeys(const Guideposts& guideposts, const RowLayout& layout, const Buckets& buckets,
                      const KeySet& keys) {
  const DataSize total = guideposts.summary().total;
  if (keys.isEverything() && std::ssize(buckets) == bucketCount(layout)) return total;
  if (const auto points = countPoints(keys, layout.key.size(), StoreScan::maxLookups)) {
    return DataSize{*points, *points * total.bytes / std::max<std::uint64_t>(total.rows, 1)};
  }
  DataSize sum;
  std::size_t spans = 0;
  const bool isComplete = forEachSpan(keys, [&](const KeySpan& span, bool /*isExact*/) {
    sum = sum + estimateSpan(guideposts, layout, buckets, span);
    return ++spans < maxEstimatedSpans;
  });
  const DataSize whole = atMost(estimateSpan(guideposts, layout, buckets, boundsOf(keys)), total);
  return isComplete ? atMost(sum, whole) : whole;
}

// Returns whether the set consists of a few exact spans, at least one of which is long enough for
// the guideposts to measure.
bool canResolve(const Guideposts& guideposts, const std::string& prefix, const KeySet& keys) {
  bool hasLongSpan = false;
  std::size_t spans = 0;
  const bool isPlain = forEachSpan(keys, [&](const KeySpan& span, bool isExact) {
    hasLongSpan |= guideposts.canResolve(span.under(prefix));
    return isExact && ++spans < maxEstimatedSpans;
  });
  return isPlain && hasLongSpan;
}

// Counts the rows and seeks in a few of the buckets, and extrapolates to all of them.
ScanSize count(Store& store, const RowLayout& layout, const Buckets& buckets, const KeySet& keys,
               const MeasureLimits& limits, const Cancellation& cancellation) {
  constexpr std::size_t maxCountedBuckets = 4;
  const std::size_t counted = std::min(buckets.size(), maxCountedBuckets);
  const auto scaled = [&](std::uint64_t amount) { return amount * buckets.size() / counted; };

  const StoreView view{&layout, &store};
  SkipCursor cursor(view, keys, Direction::Forward, /*fillsCache=*/true, cancellation);
  cursor.stopAfterSkips(limits.seeks);
  const KeySpan bounds = boundsOf(keys);
  std::uint64_t rows = 0;
  for (std::size_t i = 0; i < counted; ++i) {
    bool more = cursor.start(buckets[i * buckets.size() / counted], bounds);
    for (; more && scaled(++rows) < limits.rows; more = cursor.step()) {
      if (rows % batchRows == 0) cancellation.check();
    }
    if (more || cursor.skips() >= limits.seeks)
      return {scaled(rows), scaled(cursor.skips()) + buckets.size(), true};
  }
  return {scaled(rows), scaled(cursor.skips()) + buckets.size()};
}

}  // namespace

ScanSize measureScan(Store& store, const RowLayout& layout, const ScanKeys& wanted,
                     const MeasureLimits& limits, const Cancellation& cancellation) {
  const KeySet& keys = wanted.keys;
  if (const auto points = countPoints(keys, layout.key.size(), StoreScan::maxLookups))
    return {*points, *points};
  const Buckets buckets = bucketsInStore(store, layout, wanted);
  if (buckets.empty()) return {};
  const std::shared_ptr<const Guideposts> guideposts = store.guideposts();
  std::uint64_t allRows = store.estimateStoredRows();
  if (layout.ranges) allRows = allRows * buckets.size() / bucketsInStore(store, layout, {}).size();
  // This limit keeps counting cheaper than the start of a full table scan.
  const auto maxRowsToCount = std::clamp<std::uint64_t>(allRows / 16, 512, 4096);
  if (keys.isEverything() && allRows > maxRowsToCount) return {allRows, buckets.size()};
  if (!keys.isEverything() && canResolve(*guideposts, keyPrefix(layout, buckets.front()), keys)) {
    return {estimateKeys(*guideposts, layout, buckets, keys).rows, buckets.size()};
  }
  // A skip scan seeks once to each value of the leading column, and once within that value.
  const std::uint64_t knownSeeks =
      limits.skipsLeadingColumn ? 2 * guideposts->summary().leadingValues : 0;
  if (knownSeeks > limits.seeks) return {0, knownSeeks, true};

  MeasureLimits counted = limits;
  const bool estimates = limits.mayEstimate &&
                         allRows > maxRowsToCount * defaultSelectivityDivisor &&
                         limits.rows > maxRowsToCount;
  if (estimates) counted.rows = maxRowsToCount;
  ScanSize size = count(store, layout, buckets, keys, counted, cancellation);
  size.seeks = std::max(size.seeks, knownSeeks);
  if (!estimates || size.rows < maxRowsToCount) return size;
  const bool hasEstimate = !limits.skipsLeadingColumn && guideposts->wereCollected();
  const std::uint64_t estimate =
      hasEstimate ? estimateKeys(*guideposts, layout, buckets, keys).rows : allRows;
  return {std::max(size.rows, std::min(estimate, allRows / defaultSelectivityDivisor)), size.seeks};
}

std::optional<DataSize> estimateScan(const Guideposts& guideposts, const RowLayout& layout,
                                     const ScanKeys& wanted) {
  if (!guideposts.wereCollected()) return std::nullopt;
  Buckets buckets;
  listBuckets(layout, wanted, buckets);
  return estimateKeys(guideposts, layout, buckets, wanted.keys);
}

ArchiveSize estimateArchives(const RowLayout& layout, const ScanKeys& wanted) {
  if (!layout.ranges) return {};
  const KeySet& keys = wanted.keys;
  Buckets buckets;
  listBuckets(layout, wanted, buckets);
  ArchiveSize size;
  for (const int bucket : buckets) {
    size.buckets += isArchived(layout, bucket);
    size.rows += rangeOf(layout, bucket).archivedRows / saltCount(layout);
  }
  // Bounds on the first key column narrow each archived range, unless that column defines the
  // ranges.
  if (size.buckets == 0 || layout.key.front().column == layout.ranges->column ||
      boundsOf(keys) == KeySpan())
    return size;
  const std::optional<std::size_t> points = countPoints(keys, 1, StoreScan::maxLookups);
  size.rows =
      std::min(size.rows, points ? *points * size.buckets : size.rows / defaultSelectivityDivisor);
  return size;
}

}  // namespace bennu
