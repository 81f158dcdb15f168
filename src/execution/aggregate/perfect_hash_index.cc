#include "execution/aggregate/perfect_hash_index.h"

#include <algorithm>

#include "base/common/bytes.h"

namespace bennu {
namespace {

constexpr std::uint64_t maxPlaces = std::uint64_t{1} << 22;

// Spare room makes the array grow geometrically, which matters because each growth empties it.
std::uint64_t spareFor(std::uint64_t size) { return size / 8; }

}  // namespace

PerfectHashIndex::PerfectHashIndex(std::span<const DataType> types) {
  for (const DataType& type : types) axes_.push_back({.type = type});
}

std::size_t PerfectHashIndex::bytesHeld() const {
  std::size_t bytes = numberAt_.capacity() * sizeof(RowIndex);
  for (const Axis& axis : axes_) bytes += axis.entries ? axis.entries->bytesHeld() : 0;
  return bytes;
}

bool PerfectHashIndex::insert(RowSet& set, std::span<const Vector> columns,
                              std::span<RowIndex> numbers) {
  const std::size_t count = numbers.size();
  rowsSeen_ += count;
  if (hasGivenUp_ || count < fewRows) return false;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (!measure(axes_[i], columns[i], count)) return false;
  }
  if (!makeRoom()) return false;

  BatchArray<RowIndex> positions;
  std::fill_n(positions.data(), count, 0);
  for (std::size_t i = 0; i < axes_.size(); ++i)
    addCodes(axes_[i], columns[i], {positions.data(), count});
  gatherValues(numberAt_.data(), {positions.data(), count}, numbers.data());
  insertMissing(set, columns, positions.data(), numbers);
  return true;
}

// Sets axis.wanted to the room that this batch needs. Returns false if the column is not suitable.
bool PerfectHashIndex::measure(Axis& axis, const Vector& column, std::size_t count) {
  if (!axis.entries && column.physical == Physical::Int64 && widenWindow(axis, column, count)) {
    return true;
  }
  if (!column.isDictionary() && !column.isConstant()) return false;
  if (!axis.entries) {
    axis.entries.emplace(std::span(&axis.type, 1));
    axis.room = {};
    numberAt_.clear();
  }
  return learnEntries(axis, column, count);
}

bool PerfectHashIndex::widenWindow(Axis& axis, const Vector& column, std::size_t count) {
  BatchArray<std::int64_t> scratch;
  if (column.isConstant()) count = 1;
  const IntegerRange range = rangeOf({flatValues(column, count, scratch), count});
  Int128 least = range.least;
  Int128 greatest = range.greatest;
  const Int128 oldLeast = axis.room.base;
  const Int128 oldGreatest = oldLeast + axis.room.size - 2;
  const bool isFirst = axis.room.size == 0;
  if (!isFirst) {
    least = std::min(least, oldLeast);
    greatest = std::max(greatest, oldGreatest);
  }
  if (greatest - least >= Int128{maxPlaces} / 2) return false;
  const auto spare = spareFor(static_cast<std::uint64_t>(greatest - least));
  if (!isFirst && least < oldLeast) least = std::max<Int128>(least - spare, INT64_MIN);
  if (!isFirst && greatest > oldGreatest) greatest += spare;
  axis.wanted = {static_cast<std::int64_t>(least),
                 static_cast<std::uint64_t>(greatest - least + 2)};
  return true;
}

bool PerfectHashIndex::learnEntries(Axis& axis, const Vector& column, std::size_t count) {
  if (!column.isDictionary() || column.dictionaryId != axis.dictionaryId) {
    // Later batches will share the dictionary, but too few of them to repay coding a large one.
    constexpr std::size_t maxEntriesForRow = 16;
    const std::size_t entries = std::max<std::size_t>(column.dictionarySize, 1);
    if (entries > count * maxEntriesForRow) return false;
    axis.dictionaryId = column.dictionaryId;
    axis.codeOfEntry.resize(entries);
    for (std::size_t first = 0; first < entries; first += batchRows) {
      const Vector part = column.valuesFrom(first);
      axis.entries->insert(
          {&part, 1},
          std::span(axis.codeOfEntry).subspan(first, std::min(batchRows, entries - first)));
    }
  }
  const std::uint64_t size = axis.entries->size();
  axis.wanted = size <= axis.room.size ? axis.room : Room{.size = size + spareFor(size)};
  return true;
}

bool PerfectHashIndex::makeRoom() {
  const auto isSettled = [](const Axis& axis) { return axis.room == axis.wanted; };
  if (std::ranges::all_of(axes_, isSettled)) return true;
  std::uint64_t positions = 1;
  for (const Axis& axis : axes_) positions = std::min(positions * axis.wanted.size, maxPlaces + 1);
  if (positions > maxPlaces) {
    hasGivenUp_ = true;
    axes_.clear();
    numberAt_ = std::vector<RowIndex>();
    return false;
  }
  // Clearing the array must be cheap compared with processing the rows that use it.
  constexpr std::uint64_t maxPlacesForRow = 16;
  if (positions > rowsSeen_ * maxPlacesForRow) return false;
  for (Axis& axis : axes_) axis.room = axis.wanted;
  numberAt_.assign(positions, RowSet::absent);
  rowsSeen_ -= positions / maxPlacesForRow;
  return true;
}

// Appends the column's code to each position as one more digit, whose radix is the size of the
// axis.
void PerfectHashIndex::addCodes(const Axis& axis, const Vector& column,
                                std::span<RowIndex> positions) {
  const std::size_t count = positions.size();
  const auto add = [count, position = positions.data(),
                    size = static_cast<RowIndex>(axis.room.size)](auto codeAt) {
    vectorised([=] {
#pragma omp simd
      for (std::size_t row = 0; row < count; ++row)
        position[row] = position[row] * size + codeAt(row);
    });
  };
  if (axis.entries) {
    BatchArray<RowIndex> codes;
    gatherValues(axis.codeOfEntry.data(), {column.indexes, count}, codes.data());
    return add([code = codes.data()](std::size_t row) { return code[row]; });
  }

  BatchArray<std::int64_t> scratch;
  const auto codeOfValue = [values = flatValues(column, count, scratch),
                            beforeBase =
                                static_cast<RowIndex>(axis.room.base) - 1](std::size_t row) {
    return static_cast<RowIndex>(values[row]) - beforeBase;
  };
  if (!column.nulls) return add(codeOfValue);
  RowFlags isPresent;
  isPresent.fill(1);
  unflagNulls(column, count, isPresent.data());
  add([=, flags = isPresent.data()](std::size_t row) { return codeOfValue(row) * flags[row]; });
}

void PerfectHashIndex::insertMissing(RowSet& set, std::span<const Vector> columns,
                                     const RowIndex* positions, std::span<RowIndex> numbers) {
  RowFlags flags;
  flagWhere(numbers.size(), flags.data(),
            [number = numbers.data()](std::size_t row) { return number[row] == RowSet::absent; });
  BatchArray<RowIndex> room;
  const Selection rows = keepFlagged(allRows(numbers.size()), flags.data(), room.data());
  if (rows.empty()) return;

  missing_.clear();
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    missing_.push_back(columns[i].select(rows, axes_[i].indexes));
  }
  BatchArray<RowIndex> found;
  set.insert(missing_, {found.data(), rows.size()});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    numberAt_[positions[rows[i]]] = numbers[rows[i]] = found[i];
  }
}

}  // namespace bennu
