#pragma once

#include <string_view>
#include <vector>

#include "base/types/vector.h"
#include "storage/codec/row_key.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Whether a row cannot be stored unless it has a field for this column.
[[nodiscard]] inline bool isRequired(const Column& column) {
  return !column.isKey() && !column.isNullable && column.defaultValue.isNull();
}

// The rules that each row of a table must obey. Every path that writes rows checks them here: a
// statement, ON DUPLICATE KEY, a load, and the commit. A row is checked as more of it becomes
// known: its values, then its key, and then the whole row once it is merged with the stored one.
// Uniqueness is the one rule that is elsewhere, because an index enforces it
// (storage/index/unique_check.h).
//
// Each check throws ConstraintViolated unless its comment names another error. For one thread.
class RowConstraints {
 public:
  // For a statement. `table` must outlive this object.
  explicit RowConstraints(const Table& table) : table_(table) {}
  // For a commit, which holds the table lock. It also rejects rows in the ranges that are locked.
  RowConstraints(const Table& table, TableState& state);

  // Checks the values that a statement writes to a column: NOT NULL, and whether the table can hold
  // them (ValueTooLarge). With `allowsNull`, NOT NULL is left to checkRow().
  void checkValues(const Column& column, const Vector& values, std::size_t count,
                   bool allowsNull = false) const;
  // Checks the values that a load has read for a column, and their ranges too, so that the load can
  // name the line that is at fault or skip it. The messages leave the naming of the column to the
  // load.
  void checkLoadedValues(const Column& column, const Vector& values, std::size_t count) const;
  // Checks the key and the sizes (LimitExceeded) of a row that is written or deleted.
  void checkWrite(std::string_view storedKey, std::string_view value);
  // Checks a row as it will be stored.
  void checkRow(std::string_view value) const;

  // Whether the key lies in a range that takes writes. True if the table has no ranges.
  [[nodiscard]] bool isInOpenRange(std::string_view storedKey) {
    return !table_.layout.ranges || isRangeOpen(rangeIdOf(storedKey));
  }
  // Throws for a key that is not in an open range: ConstraintViolated if it is in no range,
  // TableChanged if its range has been dropped, and ReadOnlyTable if that is archived or locked.
  [[noreturn]] void failClosedRange(std::string_view storedKey) const;
  [[noreturn]] void failDuplicateKey(std::string_view storedKey) const;

 private:
  void checkStorable(const Column& column, const Vector& values, std::size_t count) const;
  [[nodiscard]] bool isRangeOpen(RangeId id);
  [[noreturn]] void failNull(const Column& column) const;

  const Table& table_;
  std::vector<RangeId> lockedRanges_;
  std::vector<RangeId> openRanges_;  // Those that are known to take writes, in ascending order.
};

}  // namespace bennu
