#pragma once

#include <cstdint>
#include <span>

#include "base/types/vector.h"

namespace bennu {

// Fills `hashes` with one hash for each row of `columns`. Rows of equal values hash alike, and all
// bits of a hash are well mixed. The hashes are for memory only, and may change between versions.
void hashRows(std::span<const Vector> columns, std::span<std::uint64_t> hashes);

}  // namespace bennu
