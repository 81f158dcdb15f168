#include "storage/scan/view_cursor.h"

#include "storage/codec/row_key.h"

namespace bennu {

ViewCursor::ViewCursor(const StoreView& view, Direction direction, bool fillsCache)
    : view_(view),
      direction_(direction),
      stored_(*view.store, *view.layout, view.snapshot, direction, fillsCache),
      pending_(view.pending, direction) {
  if (view.asOf.table) asOf_ = std::make_unique<AsOfCursor>(view.asOf, stored_, direction);
}

bool ViewCursor::start(const KeySpan& span) {
  hasStored_ = asOf_ ? asOf_->start(span) : stored_.start(span);
  pendingRow_ = pending_.start(span);
  return findVisibleRow();
}

bool ViewCursor::skipTo(std::string_view bound) {
  hasStored_ = asOf_ ? asOf_->skipTo(bound) : stored_.skipTo(bound);
  pendingRow_ = pending_.skipTo(bound);
  return findVisibleRow();
}

bool ViewCursor::stepMerged() {
  leaveRow();
  return findVisibleRow();
}

void ViewCursor::leaveRow() {
  if (isOnStored_) hasStored_ = stepStored();
  if (isOnPending_) pendingRow_ = pending_.step();
}

bool ViewCursor::findVisibleRow() {
  for (; pendingRow_; leaveRow()) {
    int order = hasStored_ ? pendingRow_->key.compare(storedKey()) : -1;
    if (hasStored_ && direction_ == Direction::Backward) order = -order;
    isOnPending_ = order <= 0;
    isOnStored_ = order >= 0;
    hasPending_ = true;
    if (!isOnPending_ || pendingRow_->kind != WriteKind::Delete) return true;
  }
  hasPending_ = isOnPending_ = false;
  return hasStored_;
}

std::string_view ViewCursor::pendingValue() {
  return resolveValue(*pendingRow_, isOnStored_ ? storedValue() : "", view_.layout->values,
                      merged_);
}

void forEachRow(const StoreView& view, const Cancellation& cancellation,
                absl::FunctionRef<bool(std::string_view key, std::string_view value)> visit) {
  ViewCursor cursor(view, Direction::Forward, /*fillsCache=*/false);
  std::size_t rows = 0;
  for (int bucket = 0; bucket < bucketCount(*view.layout); ++bucket) {
    for (bool more = cursor.start(KeySpan().under(keyPrefix(*view.layout, bucket))); more;
         more = cursor.step()) {
      if (++rows % batchRows == 0) cancellation.check();
      if (!visit(cursor.key(), cursor.value())) return;
    }
  }
}

}  // namespace bennu
