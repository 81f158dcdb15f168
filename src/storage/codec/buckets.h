// Works out which range partitions and buckets of a store a scan must visit. row_key.h defines a
// bucket.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/key_set.h"

namespace bennu {

// The keys that a scan must read.
struct ScanKeys {
  KeySet keys;
  // A superset of the range column's values that the scan needs, as ascending, nullable keys.
  KeySet rangeValues;
};

// Returns the positions in `ranges.list` of the ranges that contain any of `values`, which is a set
// of ascending, nullable keys.
[[nodiscard]] std::vector<std::size_t> rangesOverlapping(const Ranges& ranges,
                                                         const KeySet& values);

// Returns the salt that all of `keys` share, if the layout computes its salt from leading key parts
// and the set fixes each of those to one value. Returns nothing otherwise.
[[nodiscard]] std::optional<int> soleSaltOf(const KeySet& keys, const RowLayout& layout);

// Fills `buckets` with the numbers of the buckets that can hold a wanted row, in ascending order.
void listBuckets(const RowLayout& layout, const ScanKeys& wanted, std::vector<int>& buckets);

// Returns whether the layout's buckets hold disjoint spans of logical keys, so that a scan in key
// order does not need to merge them.
[[nodiscard]] inline bool hasDisjointBuckets(const RowLayout& layout) {
  return layout.saltBuckets <= 1 &&
         (!layout.ranges || layout.ranges->column == layout.key.front().column);
}

}  // namespace bennu
