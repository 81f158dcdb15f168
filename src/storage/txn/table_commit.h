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

namespace bennu {

struct CommitOptions {
  const Snapshot* baseline = nullptr;  // If set, a row that has changed since then is a conflict.
  std::int64_t time = 0;
  bool isBackdated = false;  // The time is a CurrentSCN, and a row that is newer is a conflict.
  // What of an upsert's outcome has been seen, so that to replay it otherwise is a conflict.
  bool areCountsFinal = false;
  bool areValuesFinal = false;
};

// Turns one table's pending rows into changes to its stores: checks them against what is stored
// now, and derives the changes to every index. The caller holds the table's gate and the rows'
// locks from before this until the changes are stored.
class TableCommit {
 public:
  TableCommit(const CatalogVersion& version, const Table& table, const CommitOptions& options,
              RowSink& sink);

  // Makes it look whether any row is stored in the range of each group, before it looks for each.
  void expectFewStoredRows() {
    stored_.emplace(store_.family(), nullptr, Direction::Forward, /*fillsCache=*/false);
  }

  // `rows` are sorted, with one for each key. Throws 523 for a conflict, and 218 for a constraint.
  void add(std::span<const PendingRow> rows);

  // How many it has left out for their ROW_TS.
  [[nodiscard]] std::int64_t staleRows() const { return staleRows_; }

 private:
  [[nodiscard]] bool needsStoredRow(const PendingRow& row) const;
  void addGroup(std::span<const PendingRow> rows);
  void readStoredRows(std::span<const PendingRow> rows);
  [[nodiscard]] bool applyPrecondition(PendingRow& row, std::string_view stored,
                                       std::string_view live);
  [[nodiscard]] bool replayOn(PendingRow& row, std::string_view live);
  [[nodiscard]] std::int64_t timeOf(const PendingRow& row, std::string_view stored) const;
  std::string_view write(const PendingRow& row, std::string_view live, std::int64_t time);
  void record(const PendingRow& row, std::string_view stored, std::string_view live,
              std::string_view written, std::int64_t time);
  void recordExpiry(std::string_view key, std::string_view stored);

  [[noreturn]] void failConflict(std::string_view key) const;

  const Table& table_;
  Store& store_;
  Watermark& deletedUntil_;
  CommitOptions options_;
  RowSink& sink_;
  TtlCheck ttlCheck_;
  IndexMaintainer indexes_;
  RowConstraints constraints_;
  std::optional<ChangeRecorder> recorder_;
  std::int64_t staleRows_ = 0;
  std::string replayed_;

  std::optional<Cursor> stored_;
  Arena bytes_;
  std::vector<RowImage> images_;  // For each row of a group, as it was and as it will be.
  std::string value_;
};

}  // namespace bennu
