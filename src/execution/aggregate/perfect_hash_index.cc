#include "execution/aggregate/perfect_hash_index.h"

#include <algorithm>

#include "base/common/bytes.h"

namespace bennu {
namespace {

constexpr std::uint64_t maxSlots = std::uint64_t{1} << 22;

// Spare room makes the array grow geometrically, which matters because each growth empties it.
std::uint64_t spareFor(std::uint64_t size) { return size / 8; }

}  // namespace

PerfectHashIndex::PerfectHashIndex(std::span<const DataType> types) {
  for (const DataType& type : types) dimensions_.push_back({.type = type});
}

std::size_t PerfectHashIndex::bytesHeld() const {
  std::size_t bytes = numberAt_.capacity() * sizeof(RowIndex);
  for (const Dimension& dimension : dimensions_)
    bytes += dimension.entries ? dimension.entries->bytesHeld() : 0;
  return bytes;
}

bool PerfectHashIndex::insert(RowSet& set, std::span<const Vector> columns,
                              std::span<RowIndex> numbers) {
  const std::size_t count = numbers.size();
  rowsSeen_ += count;
  if (hasGivenUp_ || count < fewRows) return false;
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    if (!measure(dimensions_[i], columns[i], count)) return false;
  }
  if (!makeRoom()) return false;

  BatchArray<RowIndex> positions;
  std::fill_n(positions.data(), count, 0);
  for (std::size_t i = 0; i < dimensions_.size(); ++i)
    addCodes(dimensions_[i], columns[i], {positions.data(), count});
  gatherValues(numberAt_.data(), {positions.data(), count}, numbers.data());
  insertMissing(set, columns, positions.data(), numbers);
  return true;
}

// Sets axis.wanted to the room that this batch needs. Returns false if the column is not suitable.
bool PerfectHashIndex::measure(Dimension& dimension, const Vector& column, std::size_t count) {
  if (!dimension.entries && column.physical == Physical::Int64 &&
      widenWindow(dimension, column, count)) {
    return true;
  }
  if (!column.isDictionary() && !column.isConstant()) return false;
  if (!dimension.entries) {
    dimension.entries.emplace(std::span(&dimension.type, 1));
    dimension.range = {};
    numberAt_.clear();
  }
  return learnEntries(dimension, column, count);
}

bool PerfectHashIndex::widenWindow(Dimension& dimension, const Vector& column, std::size_t count) {
  BatchArray<std::int64_t> scratch;
  if (column.isConstant()) count = 1;
  const IntegerRange range = rangeOf({flatValues(column, count, scratch), count});
  Int128 least = range.least;
  Int128 greatest = range.greatest;
  const Int128 oldLeast = dimension.range.base;
  const Int128 oldGreatest = oldLeast + dimension.range.size - 2;
  const bool isFirst = dimension.range.size == 0;
  if (!isFirst) {
    least = std::min(least, oldLeast);
    greatest = std::max(greatest, oldGreatest);
  }
  if (greatest - least >= Int128{maxSlots} / 2) return false;
  const auto spare = spareFor(static_cast<std::uint64_t>(greatest - least));
  if (!isFirst && least < oldLeast) least = std::max<Int128>(least - spare, INT64_MIN);
  if (!isFirst && greatest > oldGreatest) greatest += spare;
  dimension.wanted = {static_cast<std::int64_t>(least),
                      static_cast<std::uint64_t>(greatest - least + 2)};
  return true;
}

bool PerfectHashIndex::learnEntries(Dimension& dimension, const Vector& column, std::size_t count) {
  if (!column.isDictionary() || column.dictionaryId != dimension.dictionaryId) {
    // Later batches will share the dictionary, but too few of them to repay coding a large one.
    constexpr std::size_t maxEntriesForRow = 16;
    const std::size_t entries = std::max<std::size_t>(column.dictionarySize, 1);
    if (entries > count * maxEntriesForRow) return false;
    dimension.dictionaryId = column.dictionaryId;
    dimension.codeOfEntry.resize(entries);
    for (std::size_t first = 0; first < entries; first += batchRows) {
      const Vector part = column.valuesFrom(first);
      dimension.entries->insert(
          {&part, 1},
          std::span(dimension.codeOfEntry).subspan(first, std::min(batchRows, entries - first)));
    }
  }
  const std::uint64_t size = dimension.entries->size();
  dimension.wanted =
      size <= dimension.range.size ? dimension.range : CodeRange{.size = size + spareFor(size)};
  return true;
}

bool PerfectHashIndex::makeRoom() {
  const auto isSettled = [](const Dimension& dimension) {
    return dimension.range == dimension.wanted;
  };
  if (std::ranges::all_of(dimensions_, isSettled)) return true;
  std::uint64_t positions = 1;
  for (const Dimension& dimension : dimensions_)
    positions = std::min(positions * dimension.wanted.size, maxSlots + 1);
  if (positions > maxSlots) {
    hasGivenUp_ = true;
    dimensions_.clear();
    numberAt_ = std::vector<RowIndex>();
    return false;
  }
  // Clearing the array must be cheap compared with processing the rows that use it.
  constexpr std::uint64_t maxSlotsPerRow = 16;
  if (positions > rowsSeen_ * maxSlotsPerRow) return false;
  for (Dimension& dimension : dimensions_) dimension.range = dimension.wanted;
  numberAt_.assign(positions, RowSet::absent);
  rowsSeen_ -= positions / maxSlotsPerRow;
  return true;
}

// Appends the column's code to each position as one more digit, whose radix is the size of the
// axis.
void PerfectHashIndex::addCodes(const Dimension& dimension, const Vector& column,
                                std::span<RowIndex> positions) {
  const std::size_t count = positions.size();
  const auto add = [count, position = positions.data(),
                    size = static_cast<RowIndex>(dimension.range.size)](auto codeAt) {
    vectorised([=] {
#pragma omp simd
      for (std::size_t row = 0; row < count; ++row)
        position[row] = position[row] * size + codeAt(row);
    });
  };
  if (dimension.entries) {
    BatchArray<RowIndex> codes;
    gatherValues(dimension.codeOfEntry.data(), {column.indexes, count}, codes.data());
    return add([code = codes.data()](std::size_t row) { return code[row]; });
  }

  BatchArray<std::int64_t> scratch;
  const auto codeOfValue = [values = flatValues(column, count, scratch),
                            beforeBase =
                                static_cast<RowIndex>(dimension.range.base) - 1](std::size_t row) {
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
  BatchArray<RowIndex> range;
  const Selection rows = keepFlagged(allRows(numbers.size()), flags.data(), range.data());
  if (rows.empty()) return;

  missing_.clear();
  for (std::size_t i = 0; i < dimensions_.size(); ++i) {
    missing_.push_back(columns[i].select(rows, dimensions_[i].indexes));
  }
  BatchArray<RowIndex> found;
  set.insert(missing_, {found.data(), rows.size()});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    numberAt_[positions[rows[i]]] = numbers[rows[i]] = found[i];
  }
}

}  // namespace bennu
