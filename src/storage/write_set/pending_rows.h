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
  Upsert,   // Its fields go over those of the stored row, if there is one.
  Replace,  // It is the whole row.
  Delete,
};

// What the stored row must be for the commit to go through.
enum class Precondition : std::uint8_t {
  None,
  Absent,
  Unchanged,
  // These never fail.
  Replayed,  // If it has changed, the upserts that gave this value are worked out again.
  NotNewer,  // If it has a later ROW_TS, it stays.
  Expired,   // If it has not expired, it stays.
};

struct PendingRow {
  std::string_view key;
  std::string_view value;
  // For Unchanged, the fingerprint of the stored value that was read. For Replayed, the last
  // UpsertStep, which starts with that.
  const char* basis = nullptr;
  WriteKind kind = WriteKind::Upsert;
  Precondition precondition = Precondition::None;
};

// Sorted by key, with one row for each.
using PendingRun = std::vector<PendingRow>;

// The pending rows at one moment. It never changes, and any thread may read it.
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

  // Oldest first. A key's newest row already includes its older ones.
  std::vector<std::shared_ptr<const PendingRun>> runs_;
  std::shared_ptr<const Arena> bytes_;
};

// Walks a span of a view in one direction.
class PendingCursor {
 public:
  PendingCursor(const PendingView& view, Direction direction)
      : view_(view), direction_(direction) {}

  // These are as for Cursor, but return the row reached, or null.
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

// The value that `row`, which is no Delete, gives its key. `stored` is the stored value, or empty
// if there is none. `columns` are the layout's. The result may be in `scratch`.
[[nodiscard]] std::string_view resolveValue(const PendingRow& row, std::string_view stored,
                                            std::span<const std::uint32_t> columns,
                                            std::string& scratch);

}  // namespace bennu
