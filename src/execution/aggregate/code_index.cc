#include "execution/aggregate/code_index.h"

#include <algorithm>

#include "base/types/vector_loops.h"

namespace bennu {

CodeIndex::CodeIndex(std::span<const DataType> types)
    : coders_(types.size()), indexes_(types.size()) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].physical() == Physical::Int64) continue;
    coders_[i].emplace(types[i]);
    if (!combinations_) combinations_.emplace(std::vector<DataType>(types.size(), TypeId::BigInt));
  }
}

std::size_t CodeIndex::bytesHeld() const {
  std::size_t bytes = numberOfCombination_.capacity() * sizeof(RowIndex) +
                      (combinations_ ? combinations_->bytesHeld() : 0);
  for (const std::optional<Coder>& coder : coders_)
    bytes +=
        coder ? coder->values.bytesHeld() + coder->codeOfEntry.capacity() * sizeof(RowIndex) : 0;
  return bytes;
}

Vector CodeIndex::Coder::encode(const Vector& column, std::size_t count) {
  if (std::exchange(dictionaryId, column.dictionaryId) != column.dictionaryId ||
      !column.isDictionary())
    codeOfEntry.assign(std::max<std::size_t>(column.dictionarySize, 1), RowSet::absent);
  BatchArray<RowIndex> entries;
  std::size_t missing = 0;
  for (const RowIndex entry : std::span(column.indexes, count)) {
    if (codeOfEntry[entry] != RowSet::absent) continue;
    codeOfEntry[entry] = 0;
    entries[missing++] = entry;
  }
  Vector unknown = column;
  unknown.indexes = entries.data();
  BatchArray<RowIndex> found;
  if (missing > 0) values.insert({&unknown, 1}, {found.data(), missing});
  for (std::size_t i = 0; i < missing; ++i) codeOfEntry[entries[i]] = found[i];

  codes.resize(count);
  for (std::size_t row = 0; row < count; ++row) codes[row] = codeOfEntry[column.indexes[row]];
  return {.values = codes.data()};
}

bool CodeIndex::insert(RowSet& set, std::span<const Vector> columns, std::span<RowIndex> numbers) {
  // The index only adds work for a row that starts a group.
  constexpr std::size_t rowsOnTrial = 100'000;
  if (rowsSeen_ > rowsOnTrial && numberOfCombination_.size() > rowsSeen_ * 2 / 3)
    *this = CodeIndex({});
  if (!combinations_ || numbers.size() < fewRows) return false;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (coders_[i] && !columns[i].isDictionary() && !columns[i].isConstant()) return false;
  }
  rowsSeen_ += numbers.size();
  columns_.clear();
  for (std::size_t i = 0; i < columns.size(); ++i)
    columns_.push_back(coders_[i] ? coders_[i]->encode(columns[i], numbers.size()) : columns[i]);
  combinations_->insert(columns_, numbers);

  // Each new combination is looked up in the set by its first row.
  numberOfCombination_.resize(combinations_->size(), RowSet::absent);
  BatchArray<RowIndex> firstRows;
  std::size_t missing = 0;
  for (RowIndex row = 0; row < numbers.size(); ++row) {
    if (numberOfCombination_[numbers[row]] != RowSet::absent) continue;
    numberOfCombination_[numbers[row]] = 0;
    firstRows[missing++] = row;
  }
  for (std::size_t i = 0; i < columns.size(); ++i)
    columns_[i] = columns[i].select({firstRows.data(), missing}, indexes_[i]);
  BatchArray<RowIndex> found;
  if (missing > 0) set.insert(columns_, {found.data(), missing});
  for (std::size_t i = 0; i < missing; ++i) numberOfCombination_[numbers[firstRows[i]]] = found[i];
  gatherValues(numberOfCombination_.data(), numbers, numbers.data());
  return true;
}

}  // namespace bennu
