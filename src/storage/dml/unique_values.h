// Reads a unique index as a transaction sees it at the latest state, with its uncommitted rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/index/index_entries.h"
#include "storage/scan/view_cursor.h"
#include "storage/txn/transaction.h"

namespace bennu {

class UniqueValues {
 public:
  // `point` must be a latestPoint(). The arguments must outlive this object.
  UniqueValues(Transaction& transaction, const ReadPoint& point, const Table& table,
               const Index& index);

  // Returns whether more than one entry has the value, which uniquePartOf() has returned. It is
  // quicker than findOwners(), but the entries may be those of expired rows.
  [[nodiscard]] bool mayBeDuplicated(std::string_view value);
  // Returns the keys of the first two live rows that have the value.
  [[nodiscard]] std::vector<std::string> findOwners(std::string_view value);
  // Throws if several live rows have the value.
  void requireUnique(std::string_view value);
  // Does the same for every value in the index.
  void requireAllUnique();

 private:
  Transaction& transaction_;
  const Table& table_;
  const Index& index_;
  StoreView rows_;
  StoreView entries_;
  ViewCursor cursor_;
};

}  // namespace bennu
