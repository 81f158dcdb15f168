// Column vectors and batches: views of values that something else owns.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/types/value.h"

namespace bennu {

inline constexpr std::size_t batchRows = 2048;

using RowIndex = std::uint32_t;
// Rows of a batch, in ascending order.
using Selection = std::span<const RowIndex>;

inline constexpr std::array<RowIndex, batchRows> allZeroIndexes{};
inline constexpr auto identityIndexes = [] {
  std::array<RowIndex, batchRows> indexes{};
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}();

[[nodiscard]] inline Selection allRows(std::size_t count) {
  return {identityIndexes.data(), count};
}

// Up to batchRows values of one physical type. Row i holds values[indexes[i]], which covers all
// three forms, so general code needs no cases and a hot loop can add one for the flat form.
//
// A NULL's slot holds some valid value, so a loop that cannot fail may compute on it blindly.
struct Vector {
  const void* values = nullptr;
  const std::uint8_t* nulls = nullptr;  // One byte for each value, 1 for NULL; absent if none is.
  const RowIndex* indexes = identityIndexes.data();
  Physical physical = Physical::Int64;
  // Not zero if `values` is a dictionary of this many entries that later batches will share, under
  // the same id. Work on such a vector can be done once for each entry, and remembered.
  RowIndex dictionarySize = 0;
  std::uint64_t dictionaryId = 0;

  [[nodiscard]] bool isFlat() const { return indexes == identityIndexes.data(); }
  [[nodiscard]] bool isConstant() const { return indexes == allZeroIndexes.data(); }
  [[nodiscard]] bool isDictionary() const { return dictionarySize > 0; }

  template <typename T>
  [[nodiscard]] const T* data() const {
    return static_cast<const T*>(values);
  }
  template <typename T>
  [[nodiscard]] const T& at(std::size_t row) const {
    return data<T>()[indexes[row]];
  }
  [[nodiscard]] bool isNull(std::size_t row) const { return nulls && nulls[indexes[row]]; }
  [[nodiscard]] Value valueAt(std::size_t row) const;
  // Whether each of the first `count` rows is the same as the first row of `other`.
  [[nodiscard]] bool isAll(const Vector& other, std::size_t count) const;

  // This vector's first row, in every row.
  [[nodiscard]] Vector firstRowRepeated() const;
  // The given rows, with no value copied. The result may point into `rows` and `scratch`.
  [[nodiscard]] Vector select(Selection rows, std::vector<RowIndex>& scratch) const;
  // The rows from `first` on. Requires that no more rows are read than were left.
  [[nodiscard]] Vector skip(std::size_t first) const;
  // The values from `first` on, ignoring the indexes: of a dictionary, its entries.
  [[nodiscard]] Vector valuesFrom(std::size_t first) const;
};

// An id that no other dictionary in the process has.
[[nodiscard]] std::uint64_t newDictionaryId();

[[nodiscard]] inline std::size_t sizeOfValue(Physical physical) {
  return withPhysical(physical, []<typename T>() { return sizeof(T); });
}

// Rows as columns. Whoever filled it keeps the values alive until it is asked for more.
struct Batch {
  std::vector<Vector> columns;
  std::size_t size = 0;
};

}  // namespace bennu
