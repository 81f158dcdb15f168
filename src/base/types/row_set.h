#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/types/row_buffer.h"

namespace bennu {

// A hash set of rows that numbers them from 0, in the order first seen. NULL equals NULL here.
// It serves GROUP BY, DISTINCT and IN.
//
// A batch is matched on its 64-bit hashes first, and then checked a column at a time, so types are
// dispatched once a batch. Only a true clash of hashes takes the row-by-row path.
class RowSet {
 public:
  static constexpr RowIndex absent = ~RowIndex{0};

  explicit RowSet(std::span<const DataType> types) : rows_(types) {}

  [[nodiscard]] std::size_t size() const { return hashes_.size(); }
  [[nodiscard]] const RowBuffer& rows() const { return rows_; }
  [[nodiscard]] std::span<const std::uint64_t> hashes() const { return hashes_; }
  [[nodiscard]] std::size_t bytesHeld() const;

  // Gives each row of `columns` its number, and adds those that are new.
  void insert(std::span<const Vector> columns, std::span<RowIndex> numbers);
  // As insert, but gives `absent` for a row that is not there.
  void find(std::span<const Vector> columns, std::span<RowIndex> numbers);

 private:
  struct Slot {
    std::uint32_t hashBits = 0;
    RowIndex number = absent;
  };

  void hashBatch(std::span<const Vector> columns, std::size_t count);
  void reserve(std::size_t rows);
  // The first slot on the hash's path that is empty, or whose row has the hash and is accepted.
  template <typename Accept>
  Slot& probe(std::uint64_t hash, const Accept& accept);
  RowIndex occupy(Slot& slot, std::uint64_t hash);
  [[nodiscard]] bool allMatch(std::span<const Vector> columns,
                              std::span<const RowIndex> numbers) const;
  [[nodiscard]] bool matches(std::span<const Vector> columns, RowIndex row, RowIndex number) const;
  void resolveConflicts(std::span<const Vector> columns, std::span<RowIndex> numbers, bool addNew);

  RowBuffer rows_;
  std::vector<std::uint64_t> hashes_;
  std::vector<Slot> slots_;
  std::vector<std::uint64_t> batchHashes_;
  std::vector<RowIndex> newRows_;
};

}  // namespace bennu
