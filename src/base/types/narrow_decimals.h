// Nearly all decimals fit in 64 bits and share their column's scale. Arithmetic, comparisons and
// sums work on such *narrow* decimals as integers.
#pragma once

#include <optional>

#include "base/types/vector_loops.h"

namespace bennu {

struct NarrowDecimals {
  Vector unscaled;  // A vector of integers. It has no NULL flags, and any value for a NULL.
  int scale = 0;
};

// Returns the first `count` rows as integers, or nullopt if they are not narrow. The result may
// point into `scratch`.
[[nodiscard]] std::optional<NarrowDecimals> narrowed(const Vector& decimals, std::size_t count,
                                                     BatchArray<std::int64_t>& scratch);

// Brings two vectors of decimals to their larger scale, as integers.
class AlignedDecimals {
 public:
  AlignedDecimals(const Vector& left, const Vector& right, std::size_t count);

  // The other methods require that this is true.
  [[nodiscard]] bool isNarrow() const { return isNarrow_; }
  [[nodiscard]] std::span<const Vector> operands() const { return operands_; }
  [[nodiscard]] int scale() const { return scale_; }

 private:
  std::array<BatchArray<std::int64_t>, 2> scratch_;
  std::array<Vector, 2> operands_;
  int scale_ = 0;
  bool isNarrow_ = false;
};

}  // namespace bennu
