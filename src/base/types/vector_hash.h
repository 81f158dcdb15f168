#pragma once

#include <cstdint>
#include <span>

#include "base/types/vector.h"

namespace bennu {

// Fills `hashes` with one hash for each row of `columns`. Equal rows have equal hashes, and all
// bits of a hash are well mixed. The hashes must not be stored, as they may change between
// versions.
void hashRows(std::span<const Vector> columns, std::span<std::uint64_t> hashes);

}  // namespace bennu
