// Stores non-NULL values of any physical type as packed integer arrays.
#pragma once

#include <string>
#include <string_view>

#include "base/types/vector_buffer.h"
#include "storage/columnar/packed_integers.h"

namespace bennu {

// Appends the encoded values to `out`. NULL flags are ignored, so the caller must store them.
void appendPackedValues(std::string& out, const VectorBuffer& values, std::size_t blockSize);

// Reads the output of appendPackedValues() in place.
class PackedValues {
 public:
  PackedValues() = default;
  // Consumes the values from the front of `bytes`, without copying them. Throws Corruption if the
  // bytes are malformed.
  PackedValues(std::string_view& bytes, Physical physical, BlockShape shape);

  // Returns true if the frames show that all values in the block are equal.
  [[nodiscard]] bool isConstant(std::size_t block) const;

  // Reads the values at `rows` of a block into `out`, starting at position `first`. Strings are not
  // copied, and point into the packed bytes.
  void read(std::size_t block, std::span<const RowIndex> rows, VectorBuffer& out,
            std::size_t first) const;

  // Returns a packed integer array that sorts in the same order as the values, or null if there is
  // none. A value whose integer is n is at least valueAt(n) and less than valueAt(n + 1).
  [[nodiscard]] const PackedIntegers* orderedIntegers() const;
  [[nodiscard]] Value valueAt(std::int64_t number) const;

 private:
  void readDoubles(std::span<const std::int64_t> numbers, double* out) const;
  void readDecimals(std::size_t block, std::span<const RowIndex> rows, Decimal* out) const;
  void readBytes(std::size_t block, std::span<const RowIndex> rows, std::string_view* out) const;

  Physical physical_ = Physical::Int64;
  BlockShape shape_;
  // For doubles and decimals, the power of ten by which the first array's integers are divided.
  int scale_ = 0;
  std::size_t arrayCount_ = 0;
  std::array<PackedIntegers, 3> packed_;
  std::string_view bytes_;
};

}  // namespace bennu
