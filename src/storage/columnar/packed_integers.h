// A sequence of 64-bit integers in compact form. Every part of a segment is made of these.
//
// It is cut into blocks, each with a frame that gives its bounds and how its codes are read. A
// block is constant, bit-packed or delta-encoded, whichever its own values make smallest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/types/vector_loops.h"

namespace bennu {

// How a sequence is cut. A block is read as one batch.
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

// Reads a lane in place. `rows` are places within a block, in any order.
class PackedIntegers {
 public:
  struct Frame {
    IntegerRange range;
    // Packed: value i is base + code i x unit. Delta: that is what value i adds to the one before
    // it, or to `start`. All of it wraps round.
    std::uint64_t base = 0;
    std::uint64_t unit = 1;
    std::uint64_t start = 0;
    std::uint32_t offset = 0;  // Of its codes, after the frames.
    std::uint16_t width = 0;   // Of a code. Bits past the 32nd are packed apart, after the others.
    std::uint16_t isDelta = 0;
  };

  PackedIntegers() = default;
  // Takes its bytes from the front of `bytes`. Throws 9004 if they are malformed.
  PackedIntegers(std::string_view& bytes, BlockShape shape);

  [[nodiscard]] IntegerRange range(std::size_t block) const { return frame(block).range; }
  [[nodiscard]] IntegerRange range() const;

  // Writes the value of rows[i] to out[i].
  void read(std::size_t block, std::span<const RowIndex> rows, std::int64_t* out) const;
  // The same for values that index something of `size` entries. Even damaged ones stay within it.
  void readIndexes(std::size_t block, std::span<const RowIndex> rows, RowIndex size,
                   RowIndex* out) const;

  // Drops rows whose values are not `wanted`, where the frame or the packed codes show it cheaply.
  // It leaves all the rows if few would go. `out` is as for keepFlagged.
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
