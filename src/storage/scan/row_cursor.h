#pragma once

#include <memory>
#include <string>

#include "storage/files/archived_rows.h"
#include "storage/kv/cached_cursor.h"
#include "storage/table/store.h"

namespace bennu {

// Iterates over a store's rows, with the same interface as Cursor. It reads from RocksDB or from
// archives, wherever the snapshot has the rows. A span must not contain rows outside the bucket in
// which it starts. Without a snapshot, the cursor ignores archives.
class RowCursor {
 public:
  // The store, the layout and the snapshot must outlive the cursor.
  RowCursor(Store& store, const RowLayout& layout, const Snapshot* snapshot, Direction direction,
            bool fillsCache = true)
      : store_(store),
        layout_(layout),
        snapshot_(snapshot),
        direction_(direction),
        hot_(store.keySpace(), snapshot, direction, fillsCache) {}

  bool start(KeySpan span);
  bool skipTo(std::string_view bound) { return cold_ ? cold_->skipTo(bound) : hot_.skipTo(bound); }
  bool step() { return cold_ ? cold_->step() : hot_.step(); }

  [[nodiscard]] std::string_view key() const { return cold_ ? cold_->key() : hot_.key(); }
  [[nodiscard]] std::string_view value() { return cold_ ? cold_->value() : hot_.value(); }

  // Returns the cursor that is on the current row, if that row lies in a page of the row cache.
  [[nodiscard]] CachedCursor* pageCursor() { return !cold_ && hot_.isOnPage() ? &hot_ : nullptr; }

 private:
  void enterBucketOf(std::string_view key);

  Store& store_;
  const RowLayout& layout_;
  const Snapshot* snapshot_;
  Direction direction_;
  CachedCursor hot_;
  std::string bucket_;
  std::unique_ptr<ArchivedRows> cold_;  // This is set if `bucket_` is archived.
};

}  // namespace bennu
