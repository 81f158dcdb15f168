#include "storage/files/archived_rows.h"

#include <utility>

#include "storage/codec/row_key.h"

namespace bennu {

bool hasLateRows(const KeySpace& store, const Snapshot* snapshot, const KeySpan& rows) {
  return Cursor(store, snapshot, Direction::Forward).start(rows.under({lateSpace}));
}

ArchivedRows::ArchivedRows(FileRegistry& registry, const RowLayout& layout,
                           std::vector<FileRecord> records, Direction direction)
    : direction_(direction) {
  if (!records.empty()) files_.emplace(registry, layout, std::move(records), direction);
}

bool ArchivedRows::start(KeySpan span) {
  hasLate_ = late_ && late_->start(span.under({lateSpace}));
  hasFiled_ = files_ && files_->start(std::move(span));
  return findRow();
}

bool ArchivedRows::skipTo(std::string_view bound) {
  hasLate_ = hasLate_ && late_->skipTo(std::string{lateSpace}.append(bound));
  hasFiled_ = hasFiled_ && files_->skipTo(bound);
  return findRow();
}

void ArchivedRows::leaveRow() {
  if (isOnFiled_) hasFiled_ = files_->step();
  if (isOnLate_) hasLate_ = late_->step();
}

bool ArchivedRows::findRow() {
  for (; hasLate_; leaveRow()) {
    int order = hasFiled_ ? late_->key().substr(1).compare(files_->key()) : -1;
    if (hasFiled_ && direction_ == Direction::Backward) order = -order;
    isOnLate_ = order <= 0;
    isOnFiled_ = order >= 0;
    if (!isOnLate_ || late_->value() != lateDeletion) return true;
  }
  isOnLate_ = false;
  return isOnFiled_ = hasFiled_;
}

}  // namespace bennu
