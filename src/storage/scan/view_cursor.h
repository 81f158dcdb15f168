#pragma once

#include <absl/functional/function_ref.h>
#include <string>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/scan/row_cursor.h"
#include "storage/scan/store_view.h"

namespace bennu {

// Iterates over a StoreView, with the same interface as Cursor. It merges the pending rows with the
// stored rows.
class ViewCursor {
 public:
  ViewCursor(const StoreView& view, Direction direction, bool fillsCache);

  bool start(const KeySpan& span);
  bool skipTo(std::string_view bound);
  bool step() { return hasPending_ ? stepMerged() : stepStored(); }

  [[nodiscard]] std::string_view key() const {
    return isOnPending_ ? pendingRow_->key : storedKey();
  }
  [[nodiscard]] std::string_view value() { return isOnPending_ ? pendingValue() : storedValue(); }

  // Works like RowCursor::pageCursor(). The result is also null if the view changes the rows.
  [[nodiscard]] CachedCursor* pageCursor() {
    return hasPending_ || asOf_ ? nullptr : stored_.pageCursor();
  }

 private:
  bool stepStored() { return asOf_ ? asOf_->step() : stored_.step(); }
  [[nodiscard]] std::string_view storedKey() const { return asOf_ ? asOf_->key() : stored_.key(); }
  [[nodiscard]] std::string_view storedValue() { return asOf_ ? asOf_->value() : stored_.value(); }
  bool stepMerged();
  bool findVisibleRow();
  void leaveRow();
  std::string_view pendingValue();

  const StoreView& view_;
  Direction direction_;
  RowCursor stored_;
  std::unique_ptr<AsOfCursor> asOf_;  // If this is set, it drives `stored_`.
  PendingCursor pending_;
  const PendingRow* pendingRow_ = nullptr;
  bool hasPending_ = false;
  bool hasStored_ = false;
  // Whether the pending cursor and the stored cursor are at the current key.
  bool isOnPending_ = false;
  bool isOnStored_ = false;
  std::string merged_;
};

// Calls `visit` with the key and value of each row of a view that has a snapshot, until it returns
// false. The rows of each bucket come in key order.
void forEachRow(const StoreView& view, const Cancellation& cancellation,
                absl::FunctionRef<bool(std::string_view key, std::string_view value)> visit);

}  // namespace bennu
