#include "table/value_filter.h"

#include <algorithm>

#include "types/key_codec.h"

namespace bennu {
namespace {

// The first of the intervals that reaches above `bound`.
auto firstAbove(const KeySet::Intervals& intervals, std::string_view bound) {
  return std::ranges::partition_point(
      intervals, [&](const KeySet::Interval& each) { return !isBelow(bound, each.span.high); });
}

}  // namespace

ValueFilter::ValueFilter(ColumnId column, KeySet values)
    : column_(column), values_(std::move(values)), bounds_(KeySpan()) {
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

bool ValueFilter::mayPass(const ChunkHeader& header) const {
  const ColumnSummary* summary = header.find(column_);
  if (!summary || values_.isEverything() || (summary->nulls > 0 && passesNull_)) return true;
  if (summary->nulls == header.shape.count) return false;
  const auto first = firstAbove(values_.intervals(), summary->bounds.low);
  return first != values_.intervals().end() && isBelow(first->span.low, summary->bounds.high);
}

}  // namespace bennu
