// Bounds batches by bytes. A vector may refer to one long string from every row, so a batch can be
// far larger, once it is copied or computed on, than the memory that it takes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "base/types/vector.h"

namespace bennu {

// The most bytes of strings that a batch of more than one row should have.
inline constexpr std::size_t batchBytes = std::size_t{4} << 20;

// Returns how many of the leading `rows` have at most `maxBytes` of strings in `columns`. The
// result is at least one, unless there are no rows.
[[nodiscard]] std::size_t countRowsWithin(std::span<const Vector> columns,
                                          std::span<const RowIndex> rows, std::size_t maxBytes);

// Chooses how many rows to evaluate at a time, when a whole batch makes too many bytes.
class SliceSize {
 public:
  [[nodiscard]] std::size_t rows() const { return rows_; }
  void shrink(std::size_t failedRows) {
    rows_ = std::max<std::size_t>(failedRows / 4, 1);
    successes_ = 0;
  }
  // A failure wastes work, so a larger slice is tried only now and then.
  void noteSuccess() {
    if (rows_ < batchRows && ++successes_ % 16 == 0) rows_ = std::min(2 * rows_, batchRows);
  }

 private:
  std::size_t rows_ = batchRows;
  std::size_t successes_ = 0;
};

}  // namespace bennu
