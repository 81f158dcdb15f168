#include "storage/codec/buckets.h"

#include <algorithm>
#include <bit>

#include "storage/codec/key_navigation.h"
#include "storage/codec/row_key.h"

namespace bennu {

std::vector<std::size_t> rangesOverlapping(const Ranges& ranges, const KeySet& values) {
  const auto holdsAny = [&](const Range& range) {
    const KeySet::Intervals& intervals = values.intervals();
    const auto first = std::ranges::partition_point(intervals, [&](const KeySet::Interval& each) {
      return !isBelow(range.low, each.span.high);
    });
    return first != intervals.end() && isBelow(first->span.low, range.high);
  };
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < ranges.list.size(); ++position) {
    if (values.isEverything() || holdsAny(ranges.list[position])) positions.push_back(position);
  }
  return positions;
}

std::optional<int> soleSaltOf(const KeySet& keys, const RowLayout& layout) {
  const int leading = std::countr_one(layout.saltedParts);
  if (leading == 0 || leading < std::popcount(layout.saltedParts)) return std::nullopt;
  if (countPoints(keys, leading, 1) != 1) return std::nullopt;
  int salt = 0;
  forEachPoint(keys, layout, leading, [&](std::string_view key) { salt = saltOf(layout, key); });
  return salt;
}

void listBuckets(const RowLayout& layout, const ScanKeys& wanted, std::vector<int>& buckets) {
  const auto& [keys, rangeValues] = wanted;
  buckets.clear();
  if (keys.isEmpty()) return;
  const std::optional<int> soleSalt = soleSaltOf(keys, layout);
  const int salts = saltCount(layout);
  const auto addRange = [&](std::size_t position) {
    for (int salt = soleSalt.value_or(0); salt <= soleSalt.value_or(salts - 1); ++salt)
      buckets.push_back(static_cast<int>(position) * salts + salt);
  };
  if (!layout.ranges) return addRange(0);
  std::ranges::for_each(rangesOverlapping(*layout.ranges, rangeValues), addRange);
}

}  // namespace bennu
