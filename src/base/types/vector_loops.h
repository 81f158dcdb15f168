// The vectorised loops that filters, functions and aggregates are built from.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/common/simd.h"
#include "base/types/vector.h"

namespace bennu {

// Below this many rows, setting up a vectorised loop costs more than it saves.
inline constexpr std::size_t fewRows = 16;

// Working room for one batch, on the stack.
template <typename T>
struct alignas(64) BatchArray : std::array<T, batchRows> {};

// One byte for each row: 0 or 1.
using RowFlags = BatchArray<std::uint8_t>;

// Writes to `out` each rows[i] whose flags[i] is set. `out` has room for all of `rows`, and may be
// where they are. If all are kept the result is `rows` itself, so flat vectors stay flat.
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

// Sets out[i] to values[indexes[i]]. T is a byte, RowIndex, int64_t or double.
template <typename T>
void gatherValues(const T* values, std::span<const RowIndex> indexes, T* out);

// The first `count` rows side by side: in the vector itself if it is flat, and else in `scratch`.
template <typename T>
const T* flatValues(const Vector& column, std::size_t count, BatchArray<T>& scratch) {
  if (column.isFlat()) return column.data<T>();
  gatherValues(column.data<T>(), {column.indexes, count}, scratch.data());
  return scratch.data();
}

// Calls visit(leftAt, rightAt) with a function from row to value for each vector, in which a
// constant costs no load. T is int64_t or double.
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

  // The distance between the two, which always fits.
  [[nodiscard]] std::uint64_t spread() const {
    return static_cast<std::uint64_t>(greatest) - static_cast<std::uint64_t>(least);
  }
};

// Requires at least one value.
[[nodiscard]] IntegerRange rangeOf(std::span<const std::int64_t> values);

}  // namespace bennu
