#include "execution/aggregate/runs.h"

#include <algorithm>

#include "base/types/vector_loops.h"

namespace bennu {
namespace {

constexpr std::size_t shortestMeanRun = 24;

// Both overloads set flags[i] if row i + 1 may differ from row i.

template <typename T>
void flagChanges(const T* values, std::size_t count, std::uint8_t* flags) {
  flagWhere(count - 1, flags,
            [=](std::size_t i) -> bool { return (flags[i] != 0) | (values[i] != values[i + 1]); });
}

void flagChanges(const Vector& column, std::size_t count, std::uint8_t* flags) {
  if (column.isConstant()) return;
  if (column.isDictionary()) return flagChanges(column.indexes, count, flags);
  if (column.nulls) {
    RowFlags scratch;
    flagChanges(flatValues({.values = column.nulls, .indexes = column.indexes}, count, scratch),
                count, flags);
  }
  if (column.physical == Physical::Int64) {
    BatchArray<std::int64_t> scratch;
    return flagChanges(flatValues(column, count, scratch), count, flags);
  }
  withPhysical(column.physical, [&]<typename T>() {
    for (std::size_t i = 0; i + 1 < count; ++i) {
      flags[i] |= !isEqual(column.at<T>(i), column.at<T>(i + 1));
    }
  });
}

Selection findRuns(std::span<const Vector> columns, std::size_t count, RowIndex* out) {
  RowFlags flags;
  std::fill_n(flags.data(), count, 0);
  flags[0] = 1;
  for (const Vector& column : columns) flagChanges(column, count, flags.data() + 1);
  const Selection starts = keepFlagged(allRows(count), flags.data(), out);
  return starts.size() <= count / shortestMeanRun + 1 ? starts : Selection();
}

}  // namespace

Selection findLongRuns(std::span<const Vector> columns, std::size_t count, RowIndex* out) {
  // A check of the first rows rejects most batches cheaply.
  constexpr std::size_t sample = 64;
  if (count > sample && findRuns(columns, sample, out).empty()) return {};
  return findRuns(columns, count, out);
}

}  // namespace bennu
