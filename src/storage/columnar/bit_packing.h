// Packs codes of up to 32 bits with no gaps between them.
//
// Code i goes to stripe i % 16, and the stripes' 32-bit words are interleaved. Sixteen neighbouring
// codes then start at the same bit of sixteen neighbouring words, so one loop of shifts unpacks any
// width with SIMD vectors of any size.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace bennu::packing {

inline constexpr std::size_t stripes = 16;
inline constexpr unsigned wordBits = 32;

// In the functions below, `width` is the number of bits in a code, from 1 to 32.

[[nodiscard]] constexpr std::size_t packedSize(std::size_t count, unsigned width) {
  const std::size_t bitsInStripe = (count + stripes - 1) / stripes * width;
  return (bitsInStripe + wordBits - 1) / wordBits * stripes * sizeof(std::uint32_t);
}

// Appends the packed codes. Requires at most `batchRows` codes, each of which fits in `width` bits.
void appendPacked(std::string& out, std::span<const std::uint32_t> codes, unsigned width);

// Unpacks the first `count` codes. `out` must have room for `count` rounded up to a multiple of 16.
void unpack(const char* packed, std::size_t count, unsigned width, std::uint32_t* out);

// Unpacks only the codes at `positions`.
void unpackAt(const char* packed, std::span<const std::uint32_t> positions, unsigned width,
              std::uint32_t* out);

}  // namespace bennu::packing
