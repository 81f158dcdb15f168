// Uses fence keys to find the blocks of a chunk or an archive that a set of keys selects.
#pragma once

#include <span>
#include <vector>

#include "storage/codec/key_set.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {

// How many of a block's rows may be in the set of keys. With Some, each row must be tested.
enum class BlockSelection : std::uint8_t { None, Some, All };

// Fills `blockSelection` with an entry for each block. Blocks outside `span`, a span of logical
// keys, get None. Each end of `span` must be a fence key, or a key at which the set begins or ends.
void selectBlocks(std::span<const std::string> fenceKeys, const KeySet& keys,
                  std::span<const KeyPart> parts, const KeySpan& span,
                  std::vector<BlockSelection>& blockSelection);

// Returns whether enough is selected that reading the segments is faster than reading the rows.
[[nodiscard]] bool shouldReadSegments(std::span<const BlockSelection> blockSelection);

}  // namespace bennu
