#include "storage/columnar/bit_packing.h"

#include <algorithm>

#include "base/common/bytes.h"
#include "base/types/vector_loops.h"

namespace bennu::packing {
namespace {

using Word = std::uint32_t;

// The location of one group of sixteen codes. Each code may spill into a second word.
struct Place {
  std::size_t firstWord;
  std::size_t lastWord;
  unsigned shift;

  Place(std::size_t group, unsigned width)
      : firstWord(group * width / wordBits * stripes),
        lastWord((group * width + width - 1) / wordBits * stripes),
        shift(static_cast<unsigned>(group * width % wordBits)) {}

  // Returns the stripe's code in the low bits, unmasked. If the code fits in one word, the second
  // load adds only bits above the code, which the caller masks off.
  [[nodiscard]] Word bitsOf(const char* packed, std::size_t stripe) const {
    const auto first = loadLittleEndian<Word>(packed + (firstWord + stripe) * sizeof(Word));
    const auto last = loadLittleEndian<Word>(packed + (lastWord + stripe) * sizeof(Word));
    return (first >> shift) | (last << ((wordBits - shift) % wordBits));
  }
};

Word maskOf(unsigned width) { return ~Word{0} >> (wordBits - width); }

}  // namespace

void appendPacked(std::string& out, std::span<const Word> codes, unsigned width) {
  const std::size_t size = packedSize(codes.size(), width);
  BatchArray<Word> words;
  std::fill_n(words.data(), size / sizeof(Word), 0);
  for (std::size_t first = 0; first < codes.size(); first += stripes) {
    const Place position(first / stripes, width);
    const std::size_t count = std::min(stripes, codes.size() - first);
    for (std::size_t stripe = 0; stripe < count; ++stripe) {
      const std::uint64_t bits = std::uint64_t{codes[first + stripe]} << position.shift;
      words[position.firstWord + stripe] |= static_cast<Word>(bits);
      words[position.lastWord + stripe] |= static_cast<Word>(bits >> wordBits);
    }
  }
  out.append(reinterpret_cast<const char*>(words.data()), size);
}

void unpack(const char* packed, std::size_t count, unsigned width, Word* out) {
  vectorised([=, mask = maskOf(width)] {
    for (std::size_t group = 0; group * stripes < count; ++group) {
      const Place position(group, width);
      Word* codes = out + group * stripes;
#pragma omp simd
      for (std::size_t stripe = 0; stripe < stripes; ++stripe) {
        codes[stripe] = position.bitsOf(packed, stripe) & mask;
      }
    }
  });
}

void unpackAt(const char* packed, std::span<const Word> positions, unsigned width, Word* out) {
  const Word mask = maskOf(width);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    out[i] = Place(positions[i] / stripes, width).bitsOf(packed, positions[i] % stripes) & mask;
  }
}

}  // namespace bennu::packing
