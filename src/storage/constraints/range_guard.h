#pragma once

#include <string_view>
#include <vector>

#include "storage/table/catalog_version.h"

namespace bennu {

// Keeps rows out of the ranges that take no writes. For one thread, and for a table that has
// ranges.
class RangeGuard {
 public:
  // For a statement. `table` must outlive the guard.
  explicit RangeGuard(const Table& table) : table_(table) {}
  // For a commit, which holds the table's gate.
  RangeGuard(const Table& table, TableState& state);

  [[nodiscard]] bool takes(std::string_view storedKey);
  // For a key that it does not take. Throws 218 if that is in no range, 301 if its range has been
  // dropped, and else 505.
  [[noreturn]] void refuse(std::string_view storedKey) const;

 private:
  const Table& table_;
  std::vector<RangeId> moving_;
  std::vector<RangeId> open_;  // Those that it has found to take writes, in ascending order.
};

// Stops the writes to one range for as long as it lives. Those in progress end before it is made.
class RangeLock {
 public:
  // Throws 1010 if the range is held already.
  RangeLock(const CatalogVersion& version, const Table& table, const Range& range);
  RangeLock(const RangeLock&) = delete;
  RangeLock& operator=(const RangeLock&) = delete;
  ~RangeLock();

 private:
  std::shared_ptr<TableState> state_;
  RangeId range_;
};

}  // namespace bennu
