#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/constraints/row_constraints.h"
#include "storage/index/index_maintainer.h"
#include "storage/kv/cursor.h"
#include "storage/table/catalog_version.h"
#include "storage/table/row_sink.h"
#include "storage/table/ttl_check.h"
#include "storage/txn/change_recorder.h"
#include "storage/write_set/pending_rows.h"
#include "storage/write_set/tombstones.h"

namespace bennu {

struct CommitOptions {
  // If set, a row that has changed since this snapshot is a conflict.
  const Snapshot* baseline = nullptr;
  std::int64_t time = 0;
  // Whether `time` is a CurrentSCN. If it is, a stored row that is newer is a conflict.
  bool isBackdated = false;
  // These flags say which results of the upserts have been observed: the row counts, or the values.
  // A replay that could change an observed result is a conflict.
  bool wereCountsObserved = false;
  bool wereValuesObserved = false;
  // If set, the transaction has changed the table, and its rows in ranges that are gone are
  // skipped.
  bool skipsDroppedRanges = false;
  // The columns whose values in an Upsert are defaults, which an existing row does not take.
  std::span<const ColumnId> defaulted;
};

// Throws Conflict for a row that another transaction has changed.
[[noreturn]] void failConflict(const Table& table, std::string_view key);

// Replays the upserts of a Replayed row on the row `live`, and makes `row` their result, whose
// bytes are in `scratch`. Returns false if they write nothing. Throws Conflict if an observed
// result changes.
[[nodiscard]] bool replayOn(const Table& table, PendingRow& row, std::string_view live,
                            std::string_view tombstone, TtlCheck& ttlCheck,
                            const CommitOptions& options, std::string& scratch);

// Turns one table's pending rows into changes to its stores. It checks the rows against what is
// stored now, and derives the changes to every index. The caller holds the table latch and the row
// locks from before this object is created until the changes are stored.
class TableCommit {
 public:
  TableCommit(const CatalogVersion& version, const Table& table, const CommitOptions& options,
              RowSink& sink);

  // Makes the commit test whether the key range of each group of rows has any stored row, before it
  // looks the rows up one by one. This is faster when most of the rows are new.
  void expectFewStoredRows() {
    stored_.emplace(store_.keySpace(), nullptr, Direction::Forward, /*fillsCache=*/false);
  }

  // `rows` must be sorted, with one row for each key. Throws Conflict for a write conflict, and
  // ConstraintViolated if a row breaks a constraint.
  void add(std::span<const PendingRow> rows);

  // Derives the changes that follow from removing expired rows from an archive. The rows must be
  // sorted.
  void expireArchived(std::span<const RowImage> rows);

  // Returns the number of rows that were skipped because their ROW_TS was stale.
  [[nodiscard]] std::int64_t staleRows() const { return staleRows_; }

 private:
  [[nodiscard]] bool needsStoredRow(const PendingRow& row) const;
  void addGroup(std::span<const PendingRow> rows);
  void removeLapsedTombstones(std::span<const PendingRow> rows);
  [[nodiscard]] std::size_t readStoredRows(std::span<const PendingRow> rows);
  void readImages(std::span<const PendingRow> rows, std::span<RowImage> images, bool mayBeStored);
  void writeRows(std::span<const PendingRow> rows);
  [[nodiscard]] bool applyPrecondition(PendingRow& row, std::string_view stored,
                                       std::string_view live);

  [[nodiscard]] std::int64_t timeOf(const PendingRow& row, std::string_view stored) const;
  std::string_view write(const PendingRow& row, std::string_view live, std::int64_t time);
  void record(const PendingRow& row, std::string_view stored, std::string_view live,
              std::string_view written, std::int64_t time);
  void recordExpiry(std::string_view key, std::string_view stored);

  [[nodiscard]] bool isSkippedInClosedRange(const PendingRow& row) const;
  // Notes which ranges of a group are archived, and tells a range that is being archived of its
  // rows.
  void noteTiers(std::span<const PendingRow> rows);
  // Writes or deletes a row, as a late row if its range is archived.
  void put(std::string_view key, std::string_view value);

  const Table& table_;
  Store& store_;
  TableState& state_;
  Watermark& deletedUntil_;
  CommitOptions options_;
  RowSink& sink_;
  TtlCheck ttlCheck_;
  Tombstones tombstones_;
  IndexMaintainer indexes_;
  RowConstraints constraints_;
  std::optional<ChangeRecorder> recorder_;
  std::int64_t staleRows_ = 0;
  std::string replayed_;
  std::string withoutDefaults_;

  std::vector<RangeId> archived_;  // The archived ranges that the current group writes to.
  std::optional<Cursor> stored_;
  Arena bytes_;
  std::vector<RowImage> images_;  // Two images for each row of a group: before and after the write.
  std::string value_;
};

}  // namespace bennu
