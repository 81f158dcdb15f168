#include "base/types/vector.h"

#include <algorithm>
#include <atomic>

#include "base/types/vector_loops.h"

namespace bennu {

std::uint64_t newDictionaryId() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Value Vector::valueAt(std::size_t row) const {
  if (isNull(row)) return {};
  return withPhysical(physical, [&]<typename T>() { return Value(at<T>(row)); });
}

bool Vector::isAll(const Vector& other, std::size_t count) const {
  return withPhysical(physical, [&]<typename T>() {
    return std::ranges::all_of(allRows(count), [&](RowIndex row) {
      if (isNull(row) || other.isNull(0)) return isNull(row) == other.isNull(0);
      return isEqual(at<T>(row), other.at<T>(0));
    });
  });
}

Vector Vector::valuesFrom(std::size_t first) const {
  return {.values = data<char>() + first * sizeOfValue(physical),
          .nulls = nulls ? nulls + first : nullptr,
          .physical = physical,
          .scale = scale,
          .unscaled = unscaled ? unscaled + first : nullptr};
}

Vector Vector::firstRowRepeated() const {
  Vector repeated = valuesFrom(indexes[0]);
  repeated.indexes = allZeroIndexes.data();
  return repeated;
}

Vector Vector::select(Selection rows, std::vector<RowIndex>& scratch) const {
  if (isConstant() || rows.data() == identityIndexes.data()) return *this;
  Vector selected = *this;
  if (isFlat()) {
    selected.indexes = rows.data();
    return selected;
  }
  if (scratch.size() < rows.size()) scratch.resize(rows.size());
  gatherValues(indexes, rows, scratch.data());
  selected.indexes = scratch.data();
  return selected;
}

Vector Vector::skip(std::size_t first) const {
  if (isConstant()) return *this;
  if (isFlat()) return valuesFrom(first);
  Vector rest = *this;
  rest.indexes += first;
  return rest;
}

}  // namespace bennu
