// The vectorised loops that filters, functions and aggregates are built from.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/common/bytes.h"
#include "base/common/simd.h"
#include "base/types/vector.h"

namespace bennu {

// Below this many rows, setting up a vectorised loop costs more than it saves.
inline constexpr std::size_t fewRows = 16;

// Uninitialised scratch space for one batch, meant for the stack.
template <typename T>
struct alignas(64) BatchArray : std::array<T, batchRows> {};

// One byte per row, which is 0 or 1.
using RowFlags = BatchArray<std::uint8_t>;

// Returns each rows[i] for which flags[i] is set, using `out` as storage. `out` must have room for
// all of `rows`, and may be the same memory. If every row is kept, the result is `rows` itself, so
// that flat vectors stay flat.
Selection keepFlagged(Selection rows, const std::uint8_t* flags, RowIndex* out);

// Sets flags[i] to test(i), for each i below `count`.
template <typename Test>
void flagWhere(std::size_t count, std::uint8_t* flags, Test test) {
  vectorised([=] {
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) flags[i] = test(i);
  });
}

// Clears the flag of each row that is NULL in `column`.
void unflagNulls(const Vector& column, std::size_t count, std::uint8_t* flags);

// Sets out[i] to values[indexes[i]]. T must be uint8_t, RowIndex, int64_t or double.
template <typename T>
void gatherValues(const T* values, std::span<const RowIndex> indexes, T* out);

// Returns the first `count` rows as a contiguous array. That is the vector's own array if the
// vector is flat, and otherwise a copy in `scratch`.
template <typename T>
const T* flatValues(const Vector& column, std::size_t count, BatchArray<T>& scratch) {
  if (column.isFlat()) return column.data<T>();
  gatherValues(column.data<T>(), {column.indexes, count}, scratch.data());
  return scratch.data();
}

// Calls visit(leftAt, rightAt), where each argument is a function from a row index to that vector's
// value. The function for a constant operand needs no memory load. T must be int64_t or double.
template <typename T, typename Visit>
[[gnu::noinline]] auto withOperands(const Vector& left, const Vector& right, std::size_t count,
                                    Visit visit) {
  BatchArray<T> leftScratch;
  BatchArray<T> rightScratch;
  const auto rowsOf = [count](const Vector& column, BatchArray<T>& scratch) {
    return [values = flatValues(column, count, scratch)](std::size_t row) { return values[row]; };
  };
  const auto constantOf = [](const Vector& column) {
    return [value = column.at<T>(0)](std::size_t /*row*/) { return value; };
  };
  if (right.isConstant()) return visit(rowsOf(left, leftScratch), constantOf(right));
  if (left.isConstant()) return visit(constantOf(left), rowsOf(right, rightScratch));
  return visit(rowsOf(left, leftScratch), rowsOf(right, rightScratch));
}

struct IntegerRange {
  std::int64_t least = 0;
  std::int64_t greatest = 0;

  // Returns greatest - least, which always fits in an unsigned integer.
  [[nodiscard]] std::uint64_t spread() const {
    return static_cast<std::uint64_t>(greatest) - static_cast<std::uint64_t>(least);
  }
};

// Returns the minimum and maximum. Requires at least one value.
[[nodiscard]] IntegerRange rangeOf(std::span<const std::int64_t> values);

// Returns the exact sum of at most a batch of values.
[[nodiscard]] Int128 sumOf(std::span<const std::int64_t> values);

}  // namespace bennu
