#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/cursor.h"
#include "table/edition.h"
#include "table/pending_rows.h"
#include "table/row_sink.h"
#include "txn/index_entries.h"

namespace bennu {

// What a commit must do for an index. Requires the table's gate.
[[nodiscard]] BuildState::Phase upkeepOf(const Edition& edition, const Index& index);

// Turns one table's pending rows into changes to its stores: checks them against what is stored
// now, and derives the changes to every index. The caller holds the table's gate and the rows'
// locks from before this until the changes are stored.
class TableCommit {
 public:
  // If there is a `baseline`, a row that has changed since then is a conflict.
  TableCommit(const Edition& edition, const Table& table, const Snapshot* baseline,
              std::int64_t writeTime, RowSink& sink);

  // Makes it look whether any row is stored in the range of each group, before it looks for each.
  void expectFewStoredRows() {
    stored_.emplace(store_.family(), nullptr, Direction::Forward, /*fillsCache=*/false);
  }

  // `rows` are sorted, with one for each key. Throws 523 for a conflict, and 218 for a constraint.
  void add(std::span<const PendingRow> rows);

 private:
  [[nodiscard]] bool needsStoredRow(const PendingRow& row) const;
  void addGroup(std::span<const PendingRow> rows);
  void readStoredRows(std::span<const PendingRow> rows);
  void checkPrecondition(const PendingRow& row, std::string_view stored) const;
  std::string_view write(const PendingRow& row, std::string_view stored);
  void updateIndex(Store& store, IndexEntryMaker& maker);
  [[noreturn]] void failConflict(std::string_view key) const;

  const Table& table_;
  Store& store_;
  const Snapshot* baseline_;
  std::int64_t writeTime_;
  RowSink& sink_;
  std::optional<Cursor> stored_;
  std::vector<std::pair<Store*, IndexEntryMaker>> makers_;
  std::vector<BuildState*> recorders_;

  Arena bytes_;
  std::vector<RowImage> images_;  // For each row of a group, as it was and as it will be.
  std::string value_;
};

}  // namespace bennu
