#include "storage/scan/block_selection.h"

#include <algorithm>

#include "storage/codec/key_navigation.h"

namespace bennu {

void selectBlocks(std::span<const std::string> fenceKeys, const KeySet& keys,
                  std::span<const KeyPart> parts, const KeySpan& span,
                  std::vector<BlockSelection>& blockSelection) {
  const std::size_t blocks = fenceKeys.size() - 1;
  blockSelection.assign(blocks, BlockSelection::None);

  // The search starts at the first block that can contain span.low.
  const auto inner = fenceKeys.subspan(1, blocks - 1);
  std::size_t block = std::ranges::upper_bound(inner, span.low) - inner.begin();
  std::string bound;
  while (block < blocks && isBelow(fenceKeys[block], span.high)) {
    const KeyProbe probe = probeKey(keys, parts, fenceKeys[block], Direction::Forward, bound);
    if (probe == KeyProbe::Past) return;
    // One probe decides every block that ends below the probe's bound.
    const BlockSelection selected =
        probe == KeyProbe::Inside ? BlockSelection::All : BlockSelection::None;
    const std::size_t first = block;
    while (block < blocks && isBelow(fenceKeys[block + 1], bound) &&
           isBelow(fenceKeys[block], span.high)) {
      blockSelection[block++] = selected;
    }
    if (block == first) blockSelection[block++] = BlockSelection::Some;
  }
}

bool shouldReadSegments(std::span<const BlockSelection> blockSelection) {
  // Reading a partly selected block from the rows costs at least a seek, and at worst a read of the
  // whole block.
  constexpr std::ptrdiff_t minPartBlocks = 4;
  const std::ptrdiff_t parts = std::ranges::count(blockSelection, BlockSelection::Some);
  return parts >= minPartBlocks || std::ranges::count(blockSelection, BlockSelection::All) > 0;
}

}  // namespace bennu
