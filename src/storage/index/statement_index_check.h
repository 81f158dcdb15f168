// Finds, when a statement of a transaction ends, what its indexes would refuse at commit: a clash,
// or an expression that fails. So only that statement is lost, and not the transaction.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "storage/index/index_entries.h"
#include "storage/txn/transaction.h"

namespace bennu {

class StatementIndexCheck {
 public:
  // Whether an index of the table can refuse a row.
  [[nodiscard]] static bool isNeededFor(const Table& table);

  // `before` is the table as the statement sees it. The references must outlive the check.
  StatementIndexCheck(const Table& table, const ReadPoint& point, StoreView before)
      : table_(table), point_(point), before_(std::move(before)) {}

  // Copies a row as the statement leaves it. Each key comes once.
  void add(std::string_view key, std::string_view value);

  // `staged` are all of the statement's writes. If it does not throw, `writes` remembers the values
  // that the statement takes.
  void finish(std::span<const PendingRow> staged, TableWrites& writes);

 private:
  using Owners = absl::flat_hash_map<std::string, std::string>;

  [[nodiscard]] Owners findValuesTaken(const Index& index, IndexEntryMaker& maker) const;

  const Table& table_;
  const ReadPoint& point_;
  StoreView before_;
  Arena bytes_;
  std::vector<RowImage> rows_;
};

}  // namespace bennu
