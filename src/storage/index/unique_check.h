// Refuses a second entry with one value in a unique index.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/schema/table.h"
#include "storage/kv/cursor.h"
#include "storage/table/store.h"
#include "storage/table/ttl_check.h"

namespace bennu {

// Throws 218, and names the index and the value.
[[noreturn]] void failUniqueViolation(const Table& table, const Index& index,
                                      std::string_view entryKey);

// Whether the row that an index entry points to has expired, and so holds no unique value. The row
// is read from `rows`, the store of `table`, at `snapshot` or else as it is now.
[[nodiscard]] bool hasEntryExpired(const Table& table, const Index& index,
                                   std::string_view entryKey, Store& rows, const Snapshot* snapshot,
                                   TtlCheck& ttlCheck);

class UniqueCheck {
 public:
  // `stored` has the entries that the changes go over, and is null if there are none. No one else
  // may add the values that this does until they are stored.
  // The table's `rows` show which entries have expired, and so clash with nothing.
  UniqueCheck(const Table& table, const Index& index, Store& rows, const ColumnFamily* stored);

  // Takes the entries that are written or removed, in key order. Either call may throw 218.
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

  // The changes so far to the entries of one value.
  std::string value_;
  std::string written_;
  std::vector<std::string> removed_;
};

}  // namespace bennu
