#include "storage/scan/block_selection.h"

#include <algorithm>

#include "storage/codec/key_navigation.h"

namespace bennu {

void coverBlocks(std::span<const std::string> marks, const KeySet& keys,
                 std::span<const KeyPart> parts, const KeySpan& span, std::vector<Cover>& cover) {
  const std::size_t blocks = marks.size() - 1;
  cover.assign(blocks, Cover::None);

  // The first block that can hold span.low.
  const auto inner = marks.subspan(1, blocks - 1);
  std::size_t block = std::ranges::upper_bound(inner, span.low) - inner.begin();
  std::string bound;
  while (block < blocks && isBelow(marks[block], span.high)) {
    const KeyProbe probe = probeKey(keys, parts, marks[block], Direction::Forward, bound);
    if (probe == KeyProbe::Past) return;
    // One probe settles every block that ends below its bound.
    const Cover settled = probe == KeyProbe::Inside ? Cover::All : Cover::None;
    const std::size_t first = block;
    while (block < blocks && isBelow(marks[block + 1], bound) && isBelow(marks[block], span.high)) {
      cover[block++] = settled;
    }
    if (block == first) cover[block++] = Cover::Some;
  }
}

bool favoursSegments(std::span<const Cover> cover) {
  // A block that is partly covered costs the rows at least a seek, and may cost them all its rows.
  constexpr std::ptrdiff_t fewestPartBlocks = 4;
  const std::ptrdiff_t parts = std::ranges::count(cover, Cover::Some);
  return parts >= fewestPartBlocks || std::ranges::count(cover, Cover::All) > 0;
}

}  // namespace bennu
