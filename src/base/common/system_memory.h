#pragma once

#include <cstddef>

namespace bennu {

// Returns the bytes of memory that the process may use: the least of the machine's memory, the
// limits of the process's control group and of the groups above it, and its limit on address space.
[[nodiscard]] std::size_t usableMemory();

}  // namespace bennu
