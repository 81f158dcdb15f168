#pragma once

// A table's rows as they were just before some time.

#include <optional>
#include <string>

#include "base/schema/table.h"
#include "storage/kv/cursor.h"

namespace bennu {

class RowCursor;

// Throws 9007, and says why in `reason`.
[[noreturn]] void failHistoryGone(const Table& table, std::int64_t time, std::string_view reason);

// Whoever makes it has checked that no row has been deleted since then without a trace.
struct AsOfRows {
  const Table* table = nullptr;
  const ColumnFamily* history = nullptr;  // Null if the table keeps none.
  const Snapshot* snapshot = nullptr;
  std::int64_t time = 0;

  // The value that a key had, which may be in `scratch`. It is empty if there was no such row, and
  // absent if that is no longer known. `present` is its value now, or is empty.
  [[nodiscard]] std::optional<std::string_view> tryFind(std::string_view key,
                                                        std::string_view present,
                                                        std::string& scratch) const;
  // The same, but throws 9007 if it is not known.
  [[nodiscard]] std::string_view find(std::string_view key, std::string_view present,
                                      std::string& scratch) const;
  [[noreturn]] void failUnknown() const;
};

// A Cursor over them. It also stops at a row whose past is not known, and throws only if its value
// is asked for, so a scan may pass such a row on its way to others.
class AsOfCursor {
 public:
  // `present` is over the table's rows. Both arguments must outlive the cursor.
  AsOfCursor(const AsOfRows& rows, RowCursor& present, Direction direction);

  bool start(const KeySpan& span);
  bool skipTo(std::string_view bound);
  bool step();

  [[nodiscard]] std::string_view key() const;
  [[nodiscard]] std::string_view value() const;

 private:
  void leaveRow();
  bool findVisibleRow();

  const AsOfRows& rows_;
  Direction direction_;
  RowCursor& present_;
  std::optional<Cursor> heads_;  // They lead to the rows that have been deleted.
  bool hasPresent_ = false;
  bool hasHead_ = false;
  bool isOnPresent_ = false;
  bool isOnHead_ = false;
  std::optional<std::string_view> value_;
  std::string scratch_;
};

}  // namespace bennu
