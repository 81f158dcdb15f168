#pragma once

#include <cstdint>

namespace bench {

// The cache that Bennu, raw RocksDB and SQLite each get. It holds any benchmark's data.
inline constexpr std::uint64_t cacheGigabytes = 4;
inline constexpr std::uint64_t cacheBytes = cacheGigabytes << 30;

}  // namespace bench
