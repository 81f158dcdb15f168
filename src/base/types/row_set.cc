#include "base/types/row_set.h"

#include <bit>

#include "base/common/error.h"
#include "base/types/short_text.h"
#include "base/types/vector_hash.h"

namespace bennu {
namespace {

constexpr std::size_t prefetchDistance = 16;
constexpr auto anyRow = [](RowIndex /*number*/) { return true; };

template <typename T>
bool isSameValue(const T& left, const T& right) {
  if constexpr (std::same_as<T, std::string_view>) return isSameText(left, right);
  return isEqual(left, right);
}

template <typename T>
[[gnu::always_inline]] inline bool isSame(const Vector& column, std::size_t row,
                                          const VectorBuffer& stored, RowIndex number) {
  const bool isNull = column.isNull(row);
  return isNull == stored.isNull(number) &&
         (isNull || isSameValue(column.at<T>(row), stored.data<T>()[number]));
}

}  // namespace

std::size_t RowSet::bytesHeld() const {
  return rows_.bytesHeld() + hashes_.capacity() * sizeof(std::uint64_t) +
         slots_.size() * sizeof(Slot);
}

void RowSet::hashBatch(std::span<const Vector> columns, std::size_t count) {
  batchHashes_.resize(count);
  hashRows(columns, batchHashes_);
}

template <typename Accept>
RowSet::Slot& RowSet::probe(std::uint64_t hash, const Accept& accept) {
  const std::size_t mask = slots_.size() - 1;
  const auto hashBits = static_cast<std::uint32_t>(hash >> 32);
  for (std::size_t position = hash & mask;; position = (position + 1) & mask) {
    Slot& slot = slots_[position];
    if (slot.number == absent || (slot.hashBits == hashBits && accept(slot.number))) return slot;
  }
}

RowIndex RowSet::occupy(Slot& slot, std::uint64_t hash) {
  slot = {static_cast<std::uint32_t>(hash >> 32), static_cast<RowIndex>(hashes_.size())};
  hashes_.push_back(hash);
  return slot.number;
}

void RowSet::reserve(std::size_t rows) {
  if (rows * 2 < slots_.size()) return;
  if (rows >= absent / 2) fail(ErrorCode::LimitExceeded, "There are too many distinct rows.");
  slots_.assign(std::bit_ceil(rows * 3 + 1), Slot());
  const std::size_t mask = slots_.size() - 1;
  for (RowIndex number = 0; number < hashes_.size(); ++number) {
    if (number + prefetchDistance < hashes_.size()) {
      __builtin_prefetch(&slots_[hashes_[number + prefetchDistance] & mask]);
    }
    const std::uint64_t hash = hashes_[number];
    probe(hash, [](RowIndex) { return false; }) = {static_cast<std::uint32_t>(hash >> 32), number};
  }
}

void RowSet::insert(std::span<const Vector> columns, std::span<RowIndex> numbers) {
  hashBatch(columns, numbers.size());
  reserve(size() + numbers.size());
  const std::size_t mask = slots_.size() - 1;
  newRows_.clear();
  for (RowIndex row = 0; row < numbers.size(); ++row) {
    if (row + prefetchDistance < numbers.size()) {
      __builtin_prefetch(&slots_[batchHashes_[row + prefetchDistance] & mask]);
    }
    Slot& slot = probe(batchHashes_[row], anyRow);
    if (slot.number == absent) {
      occupy(slot, batchHashes_[row]);
      newRows_.push_back(row);
    }
    numbers[row] = slot.number;
  }
  rows_.append(columns, newRows_);
  if (!allMatch(columns, numbers)) resolveCollisions(columns, numbers, true);
}

void RowSet::find(std::span<const Vector> columns, std::span<RowIndex> numbers) {
  hashBatch(columns, numbers.size());
  reserve(size());
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    numbers[row] = probe(batchHashes_[row], anyRow).number;
  }
  if (!allMatch(columns, numbers)) resolveCollisions(columns, numbers, false);
}

bool RowSet::allMatch(std::span<const Vector> columns, std::span<const RowIndex> numbers) const {
  bool same = true;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    same &= withPhysical(columns[i].physical, [&]<typename T>() {
      const Vector column = columns[i];
      const VectorBuffer& stored = rows_.column(i);
      bool all = true;
      for (std::size_t row = 0; row < numbers.size(); ++row)
        all &= numbers[row] == absent || isSame<T>(column, row, stored, numbers[row]);
      return all;
    });
  }
  return same;
}

bool RowSet::matches(std::span<const Vector> columns, RowIndex row, RowIndex number) const {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool same = withPhysical(columns[i].physical, [&]<typename T>() {
      return isSame<T>(columns[i], row, rows_.column(i), number);
    });
    if (!same) return false;
  }
  return true;
}

void RowSet::resolveCollisions(std::span<const Vector> columns, std::span<RowIndex> numbers,
                               bool addNew) {
  for (RowIndex row = 0; row < numbers.size(); ++row) {
    Slot& slot =
        probe(batchHashes_[row], [&](RowIndex number) { return matches(columns, row, number); });
    if (slot.number == absent && addNew) {
      occupy(slot, batchHashes_[row]);
      rows_.append(columns, {&row, 1});
    }
    numbers[row] = slot.number;
  }
}

}  // namespace bennu
