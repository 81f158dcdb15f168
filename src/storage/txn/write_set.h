#pragma once

#include <memory>
#include <span>
#include <vector>

#include "storage/txn/table_writes.h"

namespace bennu {

// A transaction's writes to all of its tables. Savepoints are numbered as in PendingWrites.
class WriteSet {
 public:
  // `space` must outlive this object.
  explicit WriteSet(const SpillSpace& space) : space_(space) {}

  // Returns the tables in the order of their ids. Some may have no rows.
  [[nodiscard]] std::span<const std::unique_ptr<TableWrites>> tables() const { return tables_; }
  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::size_t bytesHeld() const;

  // Returns the writes that a reader of this definition of the table sees, or null if there are
  // none. Both this function and the next throw as TableWrites::requireCompatible() does.
  [[nodiscard]] TableWrites* find(const Table& table);
  // Returns the writes for a statement to add to. `depth` is that of the innermost savepoint.
  [[nodiscard]] TableWrites& open(const TablePtr& table, std::size_t depth);
  // Discards the writes to a table that has been emptied, rewritten or dropped. Until the savepoint
  // at `depth` is gone, they can be brought back, and can be read under this definition.
  void discard(const Table& table, std::size_t depth);

  void rollBackTo(std::size_t depth);
  void release(std::size_t depth) noexcept;
  void clear() noexcept;

 private:
  struct Discarded {
    std::size_t depth = 0;
    StoreId store = 0;
    std::unique_ptr<TableWrites> writes;
  };

  using Tables = std::vector<std::unique_ptr<TableWrites>>;

  // Returns where the table's writes are, or belong.
  [[nodiscard]] Tables::iterator positionOf(TableId table);
  [[nodiscard]] bool isAt(Tables::iterator position, TableId table) const {
    return position != tables_.end() && (*position)->table().id == table;
  }

  const SpillSpace& space_;
  Tables tables_;
  std::vector<Discarded> discarded_;
  // Objects that are kept for reuse, which saves small transactions their allocations.
  Tables spares_;
};

}  // namespace bennu
