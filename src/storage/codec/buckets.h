// Which ranges and buckets of a store a scan must visit.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/key_set.h"

namespace bennu {

// What a scan is to read.
struct ScanKeys {
  KeySet keys;
  // At least the values of the range column that are of use, as ascending, nullable keys.
  KeySet rangeValues;
};

// The places in `ranges.list` of those that hold any of `values`, a set of ascending, nullable
// keys.
[[nodiscard]] std::vector<std::size_t> rangesAmong(const Ranges& ranges, const KeySet& values);

// The one salt that keys of the set can have, if the layout's salt comes from leading parts that
// the set fixes.
[[nodiscard]] std::optional<int> soleSaltOf(const KeySet& keys, const RowLayout& layout);

// Fills `buckets` with those that can hold such a row, in the order of their numbers.
void listBuckets(const RowLayout& layout, const ScanKeys& wanted, std::vector<int>& buckets);

// Whether its buckets hold separate spans of its keys, so that a scan in key order merges nothing.
[[nodiscard]] inline bool hasDisjointBuckets(const RowLayout& layout) {
  return layout.saltBuckets <= 1 &&
         (!layout.ranges || layout.ranges->column == layout.key.front().column);
}

}  // namespace bennu
