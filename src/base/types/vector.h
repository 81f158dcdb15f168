// Column vectors and batches. Both are views, and do not own their values.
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
// A selection vector: the indexes of some rows of a batch, in ascending order.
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

// A view of up to batchRows values of one physical type. Row i holds values[indexes[i]]. That rule
// covers flat, constant and dictionary vectors alike, so general code needs no special cases, and a
// hot loop can add a fast path for flat vectors.
//
// The entry for a NULL still holds some valid value, so a loop that cannot fail may compute on it
// without checking for NULL.
struct Vector {
  const void* values = nullptr;
  // One byte per value, which is 1 for NULL. The pointer may be null if no value is NULL.
  const std::uint8_t* nulls = nullptr;
  const RowIndex* indexes = identityIndexes.data();
  Physical physical = Physical::Int64;

  // If `unscaled` is set, the values are decimals that all have the scale `scale` and fit in 64
  // bits, and it holds their digits at the same positions. See narrow_decimals.h.
  std::int16_t scale = 0;
  const std::int64_t* unscaled = nullptr;
  // If dictionarySize is not zero, `values` is a dictionary with that many entries, which later
  // batches share under the same dictionaryId. Work on such a vector can be done once per entry and
  // cached.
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
  // Returns whether each of the first `count` rows equals the first row of `other`. NULL equals
  // NULL here.
  [[nodiscard]] bool isAll(const Vector& other, std::size_t count) const;

  // Returns a constant vector that repeats this vector's first row.
  [[nodiscard]] Vector firstRowRepeated() const;
  // Returns the given rows without copying any value. The result may point into `rows` and
  // `scratch`.
  [[nodiscard]] Vector select(Selection rows, std::vector<RowIndex>& scratch) const;
  // Returns the rows from `first` on. The caller must not read more rows than remain.
  [[nodiscard]] Vector skip(std::size_t first) const;
  // Returns a flat vector of the values from `first` on, ignoring the indexes. For a dictionary
  // vector, those values are the dictionary's entries.
  [[nodiscard]] Vector valuesFrom(std::size_t first) const;
};

// Returns an id that no other dictionary in the process has.
[[nodiscard]] std::uint64_t newDictionaryId();

[[nodiscard]] inline std::size_t sizeOfValue(Physical physical) {
  return withPhysical(physical, []<typename T>() { return sizeof(T); });
}

// A set of rows in columnar form. The producer keeps the values alive until it is asked for the
// next batch.
struct Batch {
  std::vector<Vector> columns;
  std::size_t size = 0;
};

}  // namespace bennu
