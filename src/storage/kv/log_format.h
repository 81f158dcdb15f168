// How RocksDB frames the records of a log or a manifest: a masked CRC of the type and payload, 2
// bytes of length, 1 of type, and the payload. None crosses the end of a block.
#pragma once

#include <cstddef>

namespace bennu::log_format {

constexpr std::size_t blockBytes = 32'768;
constexpr std::size_t lengthOffset = 4;
constexpr std::size_t typeOffset = 6;
constexpr std::size_t headerBytes = 7;

}  // namespace bennu::log_format
