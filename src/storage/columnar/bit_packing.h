// Codes of up to 32 bits, packed with no gaps.
//
// Code i goes to stripe i % 16, and the stripes' 32-bit words are interleaved. Sixteen neighbouring
// codes then lie at the same bit of sixteen neighbouring words, so one loop of shifts unpacks any
// width, on vectors of any size.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace bennu::packing {

inline constexpr std::size_t stripes = 16;
inline constexpr unsigned wordBits = 32;

// In each of these, `width` is from 1 to 32.

[[nodiscard]] constexpr std::size_t packedSize(std::size_t count, unsigned width) {
  const std::size_t bitsInStripe = (count + stripes - 1) / stripes * width;
  return (bitsInStripe + wordBits - 1) / wordBits * stripes * sizeof(std::uint32_t);
}

// Requires at most a batch of codes, each of which fits the width.
void appendPacked(std::string& out, std::span<const std::uint32_t> codes, unsigned width);

// Writes `count` codes, and up to 15 more to make a multiple of 16.
void unpack(const char* packed, std::size_t count, unsigned width, std::uint32_t* out);

// Writes the codes at `places`.
void unpackAt(const char* packed, std::span<const std::uint32_t> positions, unsigned width,
              std::uint32_t* out);

}  // namespace bennu::packing
