#pragma once

#include <optional>
#include <vector>

#include "storage/dml/row_change.h"
#include "storage/txn/transaction.h"

namespace bennu {

// Detects, during a statement, the errors that the table's indexes would raise at commit: a unique
// violation, or an expression that fails. So only that statement fails, and not the whole
// transaction.
//
// A value may be duplicated for a while, as it is when a statement swaps the values of two rows. So
// a duplicate is only noted, and is looked at again when the statement ends.
class StatementIndexCheck {
 public:
  // Returns whether any index of the table can reject a row that `tenant` writes. An empty tenant
  // may write any row.
  [[nodiscard]] static bool isNeededFor(const Table& table, std::string_view tenant = "");

  // With `locksValues`, the statement waits for any transaction that is adding or removing one of
  // the same values. The arguments must outlive the check.
  StatementIndexCheck(Transaction& transaction, const Table& table, bool locksValues)
      : transaction_(transaction), table_(table), locksValues_(locksValues) {}

  // Copies a change. Each row may be added only once for each group.
  void add(const RowChange& change);
  // Checks the changes that have been added, which must now be among the pending writes.
  void checkGroup();
  void finish();

 private:
  // The values that a group of changes adds to one unique index.
  struct Taken {
    const Index* index = nullptr;
    std::vector<std::string> values;
  };

  // Returns the table in `version`, or null if it has been dropped.
  [[nodiscard]] const Table* definitionIn(const CatalogVersion& version) const {
    return version.catalog.findTable(table_.id);
  }
  [[nodiscard]] std::vector<Taken> lockValues(const CatalogVersion& version, const Table& table);

  Transaction& transaction_;
  const Table& table_;
  bool locksValues_;
  Arena bytes_;
  std::vector<RowImage> images_;         // Two images for each row: before and after the change.
  std::optional<SpillingMap> suspects_;  // Each key is the id of an index's store and then a value.
};

}  // namespace bennu
