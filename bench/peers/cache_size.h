#pragma once

#include <cstdint>

namespace bench {

// The cache size for raw RocksDB and for SQLite. Any benchmark's data fits in it.
inline constexpr std::uint64_t cacheGigabytes = 4;
inline constexpr std::uint64_t cacheBytes = cacheGigabytes << 30;

}  // namespace bench
