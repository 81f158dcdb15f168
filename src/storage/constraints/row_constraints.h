#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/expr/evaluator.h"
#include "base/types/vector.h"
#include "storage/codec/row_decoder.h"
#include "storage/codec/row_key.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Returns whether every stored row must have a field for this column.
[[nodiscard]] inline bool isRequired(const Column& column) {
  return !column.isKey() && !column.isNullable && column.defaultValue.isNull();
}

// The rules that each row of a table must obey. Every path that writes rows checks them here: a
// statement, ON DUPLICATE KEY, a load, and the commit. A row is checked as more of it becomes
// known: first its values, then its key, and then the whole row once it is merged with the stored
// row. Unique indexes and foreign keys are checked elsewhere, because they involve other rows.
//
// Each check throws ConstraintViolated unless its comment names another error. The class is not
// thread-safe.
class RowConstraints {
 public:
  // Creates the checks for a statement. `table` must outlive this object.
  explicit RowConstraints(const Table& table) : table_(table) {}
  // Creates the checks for a commit, which must hold the table latch. These checks also reject rows
  // in locked ranges.
  RowConstraints(const Table& table, TableState& state);

  // Checks the values that a statement writes to a column: NOT NULL, and whether the table can hold
  // them (ValueTooLarge). With `allowsNull`, NOT NULL is left to checkRow().
  void checkValues(const Column& column, const Vector& values, std::size_t count,
                   bool allowsNull = false) const;
  // Checks the values that a load has read for a column, including their range partitions, so that
  // the load can name or skip the line that is at fault. The load adds the column's name to the
  // error message.
  void checkLoadedValues(const Column& column, const Vector& values, std::size_t count) const;
  // Checks the key and the sizes (LimitExceeded) of a row that is written or deleted. Throws as
  // failClosedRange() does if the key is not in an open range.
  void checkWrite(std::string_view storedKey, std::string_view value);
  // Checks a whole row, as it will be stored, against NOT NULL and the CHECK constraints.
  void checkRow(std::string_view storedKey, std::string_view value);

  // Returns whether the key lies in a range that accepts writes, or true if the table has no
  // ranges.
  [[nodiscard]] bool isInOpenRange(std::string_view storedKey) {
    return !table_.layout.ranges || isRangeOpen(rangeIdOf(storedKey));
  }
  // Throws for a key that is not in an open range: ConstraintViolated if the key is in no range,
  // TableChanged if its range has been dropped, and ReadOnlyTable if its range is locked.
  [[noreturn]] void failClosedRange(std::string_view storedKey) const;
  [[noreturn]] void failDuplicateKey(std::string_view storedKey) const;
  [[noreturn]] void failNull(const Column& column) const;

 private:
  // Evaluates the CHECK constraints.
  struct Conditions {
    RowDecoder decoder;
    std::vector<std::unique_ptr<Evaluator>> violations;
    Batch row;
  };

  void checkConditions(std::string_view storedKey, std::string_view value);
  void checkStorable(const Column& column, const Vector& values, std::size_t count) const;
  [[nodiscard]] bool isRangeOpen(RangeId id);

  const Table& table_;
  std::unique_ptr<Conditions> conditions_;  // They are compiled when a row first needs them.
  std::vector<RangeId> lockedRanges_;
  std::vector<RangeId> openRanges_;  // The ranges known to accept writes, in ascending order.
};

}  // namespace bennu
