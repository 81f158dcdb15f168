#include "table/scan_estimate.h"

#include <algorithm>

#include "codec/key_navigation.h"
#include "codec/row_key.h"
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

}  // namespace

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
