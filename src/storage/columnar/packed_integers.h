// A compressed array of 64-bit integers. Segments are built from these arrays.
//
// The array is divided into blocks. Each block has a frame that holds its bounds and says how to
// decode it. A block is constant, bit-packed or delta-encoded, depending on its own values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/types/vector_loops.h"

namespace bennu {

// Describes how `count` values are divided into blocks. A block is read as one batch.
struct BlockShape {
  std::size_t count = 0;
  std::size_t blockSize = batchRows;

  [[nodiscard]] std::size_t blocks() const { return (count + blockSize - 1) / blockSize; }
  [[nodiscard]] std::size_t startOf(std::size_t block) const { return block * blockSize; }
  [[nodiscard]] std::size_t sizeOf(std::size_t block) const {
    return std::min(blockSize, count - startOf(block));
  }
};

void appendPackedIntegers(std::string& out, std::span<const std::int64_t> values,
                          std::size_t blockSize);

// Reads a packed integer array in place. In each method, `rows` holds positions within a block, in
// any order.
class PackedIntegers {
 public:
  struct Frame {
    IntegerRange range;
    // In a bit-packed block, value i is base + code[i] * unit. In a delta-encoded block, that sum
    // is the difference from the previous value, or from `start` for the first value. The
    // arithmetic wraps around.
    std::uint64_t base = 0;
    std::uint64_t unit = 1;
    std::uint64_t start = 0;
    std::uint32_t offset = 0;  // The byte offset of the codes from the end of the frames.
    // The bits per code. Bits above the low 32 are packed separately, after the low bits.
    std::uint16_t width = 0;
    std::uint16_t isDelta = 0;
  };

  PackedIntegers() = default;
  // Consumes the array from the front of `bytes`, without copying it. Throws Corruption if the
  // bytes are malformed.
  PackedIntegers(std::string_view& bytes, BlockShape shape);

  [[nodiscard]] IntegerRange range(std::size_t block) const { return frame(block).range; }
  [[nodiscard]] IntegerRange range() const;

  // Writes the value of rows[i] to out[i].
  void read(std::size_t block, std::span<const RowIndex> rows, std::int64_t* out) const;
  // Works like read() for values that index an array of `size` entries. The results are clamped, so
  // even damaged values stay in bounds.
  void readIndexes(std::size_t block, std::span<const RowIndex> rows, RowIndex size,
                   RowIndex* out) const;

  // Drops the rows whose values lie outside `wanted`, if the frame or the packed codes show that
  // cheaply. Keeps all rows if only a few would be dropped. `out` is used as in keepFlagged().
  Selection narrow(std::size_t block, IntegerRange wanted, Selection rows, RowIndex* out) const;

 private:
  [[nodiscard]] Frame frame(std::size_t block) const;
  void readCodes(std::size_t block, std::size_t offset, unsigned width,
                 std::span<const RowIndex> rows, BatchArray<std::uint32_t>& out) const;
  void readTerms(std::size_t block, std::span<const RowIndex> rows, std::int64_t* out) const;

  BlockShape shape_;
  const char* frames_ = nullptr;
  const char* codes_ = nullptr;
};

}  // namespace bennu
