#include "storage/scan/value_filter.h"

#include <algorithm>

#include "base/types/key_codec.h"

namespace bennu {
namespace {

// Returns the first interval that extends above `bound`.
auto firstAbove(const KeySet::Intervals& intervals, std::string_view bound) {
  return std::ranges::partition_point(
      intervals, [&](const KeySet::Interval& each) { return !isBelow(bound, each.span.high); });
}

}  // namespace

ValueFilter::ValueFilter(ColumnId column, KeySet values, bool isOnlyUse)
    : column_(column), values_(std::move(values)), isOnlyUse_(isOnlyUse), bounds_(KeySpan()) {
  if (values_.isEverything()) return;
  const KeySet::Intervals& intervals = values_.intervals();
  passesNull_ = !intervals.empty() && intervals.front().span.low.empty();
  const auto first = firstAbove(intervals, {&valueMarker, 1});
  if (first == intervals.end()) {
    bounds_.reset();
  } else {
    bounds_ = {first->span.low, intervals.back().span.high};
  }
}

bool ValueFilter::passesWholeChunk(const ChunkHeader& header) const {
  const ZoneMap* summary = header.find(column_);
  if (!isOnlyUse_ || !summary || summary->nulls > 0 || values_.isEverything()) return false;
  const KeySpan& held = summary->bounds;
  const auto first = firstAbove(values_.intervals(), held.low);
  if (first == values_.intervals().end() || held.low < first->span.low) return false;
  return first->span.high.empty() || (!held.high.empty() && held.high <= first->span.high);
}

bool ValueFilter::mayPass(const ChunkHeader& header) const {
  const ZoneMap* summary = header.find(column_);
  return !summary || mayPass(*summary, header.shape.count);
}

bool ValueFilter::mayPass(const ZoneMap& summary, std::uint64_t rows) const {
  if (values_.isEverything() || (summary.nulls > 0 && passesNull_)) return true;
  if (summary.nulls == rows) return false;
  const auto first = firstAbove(values_.intervals(), summary.bounds.low);
  return first != values_.intervals().end() && isBelow(first->span.low, summary.bounds.high);
}

}  // namespace bennu
