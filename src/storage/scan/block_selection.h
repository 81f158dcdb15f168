// Which blocks of a chunk or an archive a set of keys takes in, as far as their marks show.
#pragma once

#include <span>
#include <vector>

#include "storage/codec/key_set.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {

enum class BlockSelection : std::uint8_t { None, Some, All };

// Fills `blockSelection` with an entry for each block. Blocks outside `span`, of logical keys, get
// None: each of its ends must be a mark, or a place where the set begins or ends.
void selectBlocks(std::span<const std::string> fenceKeys, const KeySet& keys,
                  std::span<const KeyPart> parts, const KeySpan& span,
                  std::vector<BlockSelection>& blockSelection);

// Whether it takes in so much that segments are quicker than rows.
[[nodiscard]] bool shouldReadSegments(std::span<const BlockSelection> blockSelection);

}  // namespace bennu
