// A connection's uncommitted writes to one store, as readers see them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "storage/codec/key_span.h"

namespace bennu {

enum class WriteKind : std::uint8_t {
  Upsert,   // The fields overwrite those of the stored row, if there is one.
  Replace,  // The value is the whole row.
  Delete,
};

// The condition that the stored row must meet for the commit to succeed.
enum class Precondition : std::uint8_t {
  None,
  Absent,
  Unchanged,
  // The remaining preconditions do not fail the commit. They change or skip the write instead.
  Replayed,  // If the stored row has changed, the upserts that produced the value are replayed.
  NotNewer,  // If the stored row has a later ROW_TS, the write is skipped.
  Expired,   // If the stored row has not expired, the write is skipped.
};

// One uncommitted write. It does not own the bytes that it points to.
struct PendingRow {
  std::string_view key;
  std::string_view value;
  // With Unchanged, this points to the fingerprint of the stored value that was read. With
  // Replayed, it points to the last UpsertStep, which starts with that fingerprint.
  const char* basis = nullptr;
  WriteKind kind = WriteKind::Upsert;
  Precondition precondition = Precondition::None;
};

// A run is sorted by key, and has one row for each key.
using PendingRun = std::vector<PendingRow>;

// An immutable view of the pending rows at one moment. Any thread may read it.
class PendingView {
 public:
  PendingView() = default;
  PendingView(std::vector<std::shared_ptr<const PendingRun>> runs,
              std::shared_ptr<const Arena> bytes)
      : runs_(std::move(runs)), bytes_(std::move(bytes)) {}

  [[nodiscard]] bool empty() const { return runs_.empty(); }
  [[nodiscard]] const PendingRow* find(std::string_view key) const;

 private:
  friend class PendingCursor;

  // The runs, oldest first. A key's newest row already includes the effect of its older rows.
  std::vector<std::shared_ptr<const PendingRun>> runs_;
  std::shared_ptr<const Arena> bytes_;
};

// Iterates over a key span of a PendingView in one direction. The view must outlive the cursor.
class PendingCursor {
 public:
  PendingCursor(const PendingView& view, Direction direction)
      : view_(view), direction_(direction) {}

  // These functions move as those of Cursor do, but return the row reached, or null at the end.
  const PendingRow* start(const KeySpan& span);
  const PendingRow* skipTo(std::string_view bound);
  const PendingRow* step();

 private:
  const PendingRow* findCurrent();

  const PendingView& view_;
  Direction direction_;
  std::vector<std::span<const PendingRow>> remaining_;
  const PendingRow* current_ = nullptr;
};

// Returns the value that the key has once `row`, which must not be a Delete, is applied. `stored`
// is the stored value, or empty if there is none. `columns` are the value columns of the layout.
// The result may point into `scratch`.
[[nodiscard]] std::string_view resolveValue(const PendingRow& row, std::string_view stored,
                                            std::span<const std::uint32_t> columns,
                                            std::string& scratch);

}  // namespace bennu
