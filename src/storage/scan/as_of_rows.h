#pragma once

// Reads a table's rows as they were just before a given time.

#include <optional>
#include <string>

#include "base/schema/table.h"
#include "storage/kv/cursor.h"

namespace bennu {

class RowCursor;

// Throws HistoryGone, with `reason` in the message.
[[noreturn]] void failHistoryGone(const Table& table, std::int64_t time, std::string_view reason);

// Looks up rows as of `time`. The creator must have checked that no row has been deleted since that
// time without leaving a history record.
struct AsOfRows {
  const Table* table = nullptr;
  const KeySpace* history = nullptr;  // This is null if the table keeps no history.
  const Snapshot* snapshot = nullptr;
  std::int64_t time = 0;

  // Returns the value that `key` had, which may point into `scratch`. The value is empty if the row
  // did not exist, and nullopt if it is no longer known. `present` is the row's current value, or
  // empty if the row does not exist now.
  [[nodiscard]] std::optional<std::string_view> tryFind(std::string_view key,
                                                        std::string_view present,
                                                        std::string& scratch) const;
  // Works like tryFind(), but throws HistoryGone if the value is no longer known.
  [[nodiscard]] std::string_view find(std::string_view key, std::string_view present,
                                      std::string& scratch) const;
  [[noreturn]] void failUnknown() const;
};

// Iterates over the rows as of a time, with the same interface as Cursor. It also stops at a row
// whose earlier value is unknown, and throws HistoryGone only if value() is called there. A scan
// can therefore skip such a row on its way to others.
class AsOfCursor {
 public:
  // `present` iterates over the table's current rows. `rows` and `present` must outlive the cursor.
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
  // Iterates over the HistoryHead records, which reveal the rows that have since been deleted.
  std::optional<Cursor> heads_;
  bool hasPresent_ = false;
  bool hasHead_ = false;
  bool isOnPresent_ = false;
  bool isOnHead_ = false;
  std::optional<std::string_view> value_;
  std::string scratch_;
};

}  // namespace bennu
