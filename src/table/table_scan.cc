#include "table/table_scan.h"

#include <algorithm>
#include <utility>

#include "codec/key_navigation.h"
#include "codec/row_key.h"

namespace bennu {
namespace {

constexpr std::size_t lookupsPerUnit = 512;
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

void TableScan::open(StoreView view, KeySet keys, ScanOptions options, std::size_t cacheBytes) {
  close();
  view_ = std::move(view);
  keys_ = std::move(keys);
  options_ = options;
  const RowLayout& layout = *view_.layout;
  if (countPoints(keys_, layout.key.size(), mostLookups)) {
    forEachPoint(keys_, layout,
                 [&](std::string_view key) { lookups_.push_back(lookupBytes_.copy(key)); });
    if (options.direction == Direction::Backward) std::ranges::reverse(lookups_);
    return;
  }
  guideposts_ = view_.store->guideposts();
  bounds_ = boundsOf(keys_);
  buckets_ = options.isOrdered ? 1 : bucketCount(layout);
  if (guideposts_->summary().total.bytes > cacheBytes / 2 && keys_.isEverything()) {
    options_.fillsCache = false;
  }
}

void TableScan::openAtKey(StoreView view, std::string_view key) {
  close();
  view_ = std::move(view);
  lookups_.push_back(key);
}

void TableScan::close() {
  view_ = {};
  keys_ = {};
  guideposts_ = nullptr;
  lookupBytes_.clear();
  lookups_.clear();
  uncut_.reset();
  nextLookup_ = 0;
  bucket_ = buckets_ = 0;
}

bool TableScan::nextUnit(ScanUnit& unit) {
  if (nextLookup_ < lookups_.size()) {
    const std::size_t count = std::min(lookupsPerUnit, lookups_.size() - nextLookup_);
    unit.keys = std::span(lookups_).subspan(nextLookup_, count);
    nextLookup_ += count;
    return true;
  }
  if (bucket_ == buckets_) return false;
  if (!uncut_) uncut_ = bounds_;
  unit.keys = {};
  unit.span = *uncut_;
  unit.bucket =
      options_.isOrdered && view_.layout->saltBuckets > 1 ? ScanUnit::allBuckets : bucket_;
  options_.direction == Direction::Forward ? cutForward(unit) : cutBackward(unit);
  if (!uncut_) ++bucket_;
  return true;
}

// The logical key of a guidepost, if it lies strictly within what is left of the bucket.
std::optional<std::string_view> TableScan::cutAt(std::size_t guidepost,
                                                 std::string_view prefix) const {
  if (guidepost >= guideposts_->size()) return std::nullopt;
  const std::string_view key = guideposts_->key(guidepost);
  if (!key.starts_with(prefix)) return std::nullopt;
  const std::string_view cut = key.substr(prefix.size());
  return cut > uncut_->low && isBelow(cut, uncut_->high) ? std::optional(cut) : std::nullopt;
}

void TableScan::cutForward(ScanUnit& unit) {
  const std::string prefix = keyPrefix(*view_.layout, bucket_);
  const auto cut = cutAt(guideposts_->countAtOrBelow(prefix + uncut_->low), prefix);
  if (!cut) return uncut_.reset();
  unit.span.high = *cut;
  const KeyProbe probe = probeKey(keys_, view_.layout->key, *cut, Direction::Forward, uncut_->low);
  if (probe == KeyProbe::Inside) uncut_->low = *cut;
  if (probe == KeyProbe::Past || uncut_->isEmpty()) uncut_.reset();
}

void TableScan::cutBackward(ScanUnit& unit) {
  const std::string prefix = keyPrefix(*view_.layout, bucket_);
  const auto cut = cutAt(guideposts_->countBelow(uncut_->under(prefix).high) - 1, prefix);
  if (!cut) return uncut_.reset();
  unit.span.low = *cut;
  const KeyProbe probe =
      probeKey(keys_, view_.layout->key, *cut, Direction::Backward, uncut_->high);
  if (probe == KeyProbe::Inside) uncut_->high = *cut;
  if (probe == KeyProbe::Past || uncut_->high <= uncut_->low) uncut_.reset();
}

}  // namespace bennu
