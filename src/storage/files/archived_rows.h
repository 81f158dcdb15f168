#pragma once

#include <optional>
#include <vector>

#include "storage/files/archive_cursor.h"
#include "storage/kv/cursor.h"

namespace bennu {

// Returns whether any of the stored keys `rows` has a late row.
[[nodiscard]] bool hasLateRows(const KeySpace& store, const Snapshot* snapshot,
                               const KeySpan& rows);

// Iterates over the rows of an archived bucket, with the same interface as Cursor. It lays the late
// rows over those of the files.
class ArchivedRows {
 public:
  // `records` must be in key order, and may be empty. The references and the snapshot must outlive
  // this object.
  ArchivedRows(FileRegistry& registry, const RowLayout& layout, std::vector<FileRecord> records,
               Direction direction);
  // Without a call of this, before start(), late rows are ignored.
  void addLateRows(const KeySpace& store, const Snapshot* snapshot) {
    late_.emplace(store, snapshot, direction_);
  }

  bool start(KeySpan span);
  bool skipTo(std::string_view bound);
  bool step() {
    leaveRow();
    return findRow();
  }

  [[nodiscard]] std::string_view key() const {
    return isOnLate_ ? late_->key().substr(1) : files_->key();
  }
  [[nodiscard]] std::string_view value() { return isOnLate_ ? late_->value() : files_->value(); }

 private:
  void leaveRow();
  bool findRow();

  Direction direction_;
  std::optional<ArchiveCursor> files_;
  std::optional<Cursor> late_;
  // Whether each cursor has a row, and whether that is the current key.
  bool hasFiled_ = false;
  bool hasLate_ = false;
  bool isOnFiled_ = false;
  bool isOnLate_ = false;
};

}  // namespace bennu
