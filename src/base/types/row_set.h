#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/types/row_buffer.h"

namespace bennu {

// A hash set of rows, which numbers the distinct rows from 0 as it adds them. NULL equals NULL
// here. GROUP BY, DISTINCT and IN use it.
//
// A batch is first matched on its hashes and then verified one column at a time, so types are
// dispatched once per batch. Only a hash collision takes the row-by-row path. Rows are numbered in
// the order first seen, except that a colliding row comes after the other new rows of its batch.
class RowSet {
 public:
  static constexpr RowIndex absent = ~RowIndex{0};

  explicit RowSet(std::span<const DataType> types) : rows_(types) {}

  [[nodiscard]] std::size_t size() const { return hashes_.size(); }
  [[nodiscard]] const RowBuffer& rows() const { return rows_; }
  [[nodiscard]] std::span<const std::uint64_t> hashes() const { return hashes_; }
  [[nodiscard]] std::size_t bytesHeld() const;

  // Adds the rows of `columns` that are new, and writes the number of each row to `numbers`.
  void insert(std::span<const Vector> columns, std::span<RowIndex> numbers);
  // Works like insert(), but adds nothing and writes `absent` for a row that is not in the set.
  void find(std::span<const Vector> columns, std::span<RowIndex> numbers);

 private:
  struct Slot {
    std::uint32_t hashBits = 0;
    RowIndex number = absent;
  };

  void hashBatch(std::span<const Vector> columns, std::size_t count);
  void reserve(std::size_t rows);
  // Returns the first slot in the probe sequence that is empty, or that has matching hash bits and
  // a row number that satisfies `accept`.
  template <typename Accept>
  Slot& probe(std::uint64_t hash, const Accept& accept);
  RowIndex occupy(Slot& slot, std::uint64_t hash);
  [[nodiscard]] bool allMatch(std::span<const Vector> columns,
                              std::span<const RowIndex> numbers) const;
  [[nodiscard]] bool matches(std::span<const Vector> columns, RowIndex row, RowIndex number) const;
  void resolveCollisions(std::span<const Vector> columns, std::span<RowIndex> numbers, bool addNew);

  RowBuffer rows_;
  std::vector<std::uint64_t> hashes_;
  std::vector<Slot> slots_;
  std::vector<std::uint64_t> batchHashes_;
  std::vector<RowIndex> newRows_;
};

}  // namespace bennu
