// Values of any physical type, none of them NULL, as lanes of integers.
#pragma once

#include <string>
#include <string_view>

#include "base/types/vector_buffer.h"
#include "storage/columnar/packed_integers.h"

namespace bennu {

// Ignores which rows are NULL.
void appendPackedValues(std::string& out, const VectorBuffer& values, std::size_t blockSize);

class PackedValues {
 public:
  PackedValues() = default;
  // Takes its bytes from the front of `bytes`. Throws 9004 if they are malformed.
  PackedValues(std::string_view& bytes, Physical physical, BlockShape shape);

  // Whether the frames show that a block holds one value.
  [[nodiscard]] bool isConstant(std::size_t block) const;

  // Sets the rows of `out` from `first` on to those at `rows` in a block. Text is not copied.
  void read(std::size_t block, std::span<const RowIndex> rows, VectorBuffer& out,
            std::size_t first) const;

  // A lane whose order is that of the values, or null if there is none. A value with the number n
  // there is at least valueAt(n), and is below valueAt(n + 1).
  [[nodiscard]] const PackedIntegers* orderedIntegers() const;
  [[nodiscard]] Value valueAt(std::int64_t number) const;

 private:
  void readDoubles(std::span<const std::int64_t> numbers, double* out) const;
  void readDecimals(std::size_t block, std::span<const RowIndex> rows, Decimal* out) const;
  void readBytes(std::size_t block, std::span<const RowIndex> rows, std::string_view* out) const;

  Physical physical_ = Physical::Int64;
  BlockShape shape_;
  int scale_ = 0;  // For doubles and decimals: the power of ten that the first lane is divided by.
  std::size_t arrayCount_ = 0;
  std::array<PackedIntegers, 3> packed_;
  std::string_view bytes_;
};

}  // namespace bennu
