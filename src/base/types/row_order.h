#pragma once

#include <span>

#include "base/types/vector.h"

namespace bennu {

// Compares two values in ascending order, with NULL first. The result is negative, zero or positive
// if the first value is less than, equal to or greater than the second.
[[nodiscard]] inline int compareValues(const Vector& one, std::size_t row, const Vector& other,
                                       std::size_t otherRow) {
  if (one.isNull(row) || other.isNull(otherRow)) return other.isNull(otherRow) - one.isNull(row);
  return withPhysical(one.physical, [&]<typename T>() -> int {
    const T& value = one.at<T>(row);
    const T& otherValue = other.at<T>(otherRow);
    return isEqual(value, otherValue) ? 0 : 1 - 2 * isLess(value, otherValue);
  });
}

[[nodiscard]] inline int compareRows(std::span<const Vector> one, std::size_t row,
                                     std::span<const Vector> other, std::size_t otherRow) {
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (const int order = compareValues(one[i], row, other[i], otherRow)) return order;
  }
  return 0;
}

}  // namespace bennu
