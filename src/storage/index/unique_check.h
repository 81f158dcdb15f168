// Rejects a second entry with the same value in a unique index.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/schema/table.h"
#include "storage/kv/cursor.h"
#include "storage/table/store.h"
#include "storage/table/ttl_check.h"

namespace bennu {

// Throws ConstraintViolated, with a message that names the index and the value.
[[noreturn]] void failUniqueViolation(const Table& table, const Index& index,
                                      std::string_view entryKey);

// Returns whether the row that an index entry points to has expired, and so holds no unique value.
// The row is read from `rows`, the store of `table`, at `snapshot`. If `snapshot` is null, the
// latest row is read.
[[nodiscard]] bool hasEntryExpired(const Table& table, const Index& index,
                                   std::string_view entryKey, Store& rows, const Snapshot* snapshot,
                                   TtlCheck& ttlCheck);

// Checks a sorted stream of changes to one unique index against each other and against the stored
// entries.
class UniqueCheck {
 public:
  // `stored` holds the entries that the changes are applied to, and is null if there are none. No
  // other commit may add the same values until these changes are stored. `rows` is the table's
  // store, which is read to find the entries that have expired and so conflict with nothing.
  UniqueCheck(const Table& table, const Index& index, Store& rows, const KeySpace* stored);

  // Call add() for each entry that is written or removed, in key order, and then finish(). An entry
  // that is written for an expired row counts as removed. Either call may throw ConstraintViolated.
  void add(std::string_view entryKey, bool isRemoved);
  void finish();

 private:
  [[nodiscard]] bool hasExpired(std::string_view entryKey) {
    return hasEntryExpired(table_, index_, entryKey, rows_, nullptr, ttlCheck_);
  }

  const Table& table_;
  const Index& index_;
  Store& rows_;
  TtlCheck ttlCheck_;
  std::optional<Cursor> stored_;

  // The current unique value, and the entries with that value written and removed so far.
  std::string value_;
  std::string written_;
  std::vector<std::string> removed_;
};

}  // namespace bennu
