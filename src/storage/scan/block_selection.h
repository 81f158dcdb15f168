// Which blocks of a chunk or an archive a set of keys takes in, as far as their marks show.
#pragma once

#include <span>
#include <vector>

#include "storage/codec/key_set.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {

enum class Cover : std::uint8_t { None, Some, All };

// Fills `cover` with an entry for each block. Blocks outside `span`, of logical keys, get None:
// each of its ends must be a mark, or a place where the set begins or ends.
void coverBlocks(std::span<const std::string> marks, const KeySet& keys,
                 std::span<const KeyPart> parts, const KeySpan& span, std::vector<Cover>& cover);

// Whether it takes in so much that segments are quicker than rows.
[[nodiscard]] bool favoursSegments(std::span<const Cover> cover);

}  // namespace bennu
