// A connection's uncommitted writes to one store, as readers see them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/common/sorted_file.h"
#include "storage/codec/key_span.h"

namespace bennu {

enum class WriteKind : std::uint8_t {
  Upsert,   // The fields overwrite those of the stored row, if there is one.
  Replace,  // The value is the whole row.
  Delete,   // The value is empty, or is a tombstone that the commit stores. See tombstones.h.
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
  Copied,    // There is no stored row, and the row keeps the write time that its value has.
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

// Convert a row, without its key, to and from the bytes that hold it on disk. A Replayed row has no
// such form. The decoded row points into `key` and `record`.
void encodePendingRow(const PendingRow& row, std::string& record);
[[nodiscard]] PendingRow decodePendingRow(std::string_view key, std::string_view record);

// A run is sorted by key, and has one row for each key.
using PendingRun = std::vector<PendingRow>;

// A run that has been spilled. Several runs may share a file, each under a prefix of its own.
struct SpilledRun {
  std::shared_ptr<const SortedFile> file;
  std::string prefix;
  std::size_t rows = 0;
};

// An immutable view of the pending rows at one moment. Any thread may read it.
class PendingView {
 public:
  [[nodiscard]] bool empty() const { return runs_.empty() && spilled_.empty(); }
  // The result may point into `scratch`.
  [[nodiscard]] std::optional<PendingRow> find(std::string_view key, std::string& scratch) const;

 private:
  friend class PendingCursor;
  friend class PendingWrites;

  // The runs, oldest first, and those on disk are older than those in memory. A key's newest row
  // already includes the effect of its older rows.
  std::vector<SpilledRun> spilled_;
  std::vector<std::shared_ptr<const PendingRun>> runs_;
  std::shared_ptr<const Arena> bytes_;
};

// Iterates over a key span of a PendingView in one direction. The view must outlive the cursor.
class PendingCursor {
 public:
  PendingCursor(const PendingView& view, Direction direction)
      : view_(view), direction_(direction) {}

  // These functions move as those of Cursor do, but return the row reached, or null at the end. The
  // row is valid until the next move.
  const PendingRow* start(const KeySpan& span);
  const PendingRow* skipTo(std::string_view bound);
  const PendingRow* step();
  // Starts on the span of all keys. No key starts with the byte 0xFF.
  const PendingRow* start() { return start({"", "\xFF"}); }

 private:
  // The position in one spilled run.
  struct FilePosition {
    const SpilledRun* run = nullptr;
    SortedFile::Cursor cursor;
    KeySpan span;  // The span, with the run's prefix.
    std::optional<PendingRow> row;

    void seek(std::string_view bound, Direction direction);
    void arrive(bool hasEntry);
  };

  const PendingRow* findCurrent();

  const PendingView& view_;
  Direction direction_;
  std::vector<FilePosition> files_;
  std::vector<std::span<const PendingRow>> remaining_;
  const PendingRow* current_ = nullptr;
  std::string leftKey_;
};

// Returns the value that the key has once `row`, which must not be a Delete, is applied. `stored`
// is the stored value, or empty if there is none. `columns` are the value columns of the layout.
// The result may point into `scratch`.
[[nodiscard]] std::string_view resolveValue(const PendingRow& row, std::string_view stored,
                                            std::span<const std::uint32_t> columns,
                                            std::string& scratch);

}  // namespace bennu
