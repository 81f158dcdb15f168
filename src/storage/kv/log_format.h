// Describes how RocksDB frames the records of a write-ahead log or a manifest. A record has a
// masked CRC of its type and payload, a 2-byte length, a 1-byte type, and then the payload. No
// record crosses the end of a block.
#pragma once

#include <cstddef>

namespace bennu::log_format {

constexpr std::size_t blockBytes = 32'768;
constexpr std::size_t lengthOffset = 4;
constexpr std::size_t typeOffset = 6;
constexpr std::size_t headerBytes = 7;

}  // namespace bennu::log_format
