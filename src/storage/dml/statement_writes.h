#pragma once

#include <functional>
#include <optional>
#include <span>

#include "storage/constraints/row_constraints.h"
#include "storage/dml/statement_index_check.h"
#include "storage/write_set/tombstones.h"

namespace bennu {

// One statement's writes to one table. It locks the rows, checks them against the rows that exist,
// and adds them to the transaction. Transaction::runStatement() removes them again if the statement
// fails.
//
// Rows are handled in groups, so that a statement can be of any size. Stage the rows of a group,
// and then call the one function that fits their kind. After the last group, call finish().
class StatementWrites {
 public:
  // Says how much the statement depends on the rows that it overwrites.
  enum class Access : std::uint8_t {
    Blind,  // It does not read them, and the commit locks them.
    Reads,  // It reads them only to report errors and results early, and the commit locks them.
    Locks,  // It locks them, and then reads them as they are.
    // It has computed its rows from them. It locks them, and restarts if one has changed.
    LocksAndRestarts,
  };

  struct Options {
    Access access = Access::Blind;
    std::int64_t now = 0;
    bool checksIndexes = false;
    // Receives each change, in the order of staging. It must not read from the transaction.
    ChangeListener onChange;
    // Receives each existing row that an UpsertRule leaves as it is.
    std::function<void(const RowImage& row)> onUnchanged;
  };

  // The references must outlive this object. `point` needs a snapshot unless the access is Blind.
  StatementWrites(Transaction& transaction, const TablePtr& table, const ReadPoint& point,
                  Options options);

  // Copies a row. Throws if RowConstraints::checkWrite() rejects it.
  void stage(WriteKind kind, std::string_view key, std::string_view value);
  [[nodiscard]] bool isGroupFull() const;

  // Adds Upserts. Each row, merged with the existing row, must meet the constraints.
  void addUpserts();
  // Adds the results of applying a rule to Upserts, and returns the number of rows that it drops.
  std::int64_t addUpserts(const std::shared_ptr<UpsertRule>& rule, const RunValues& run);
  // Adds Replaces. No key may already exist, or be staged twice. With `areCopies`, the rows keep
  // the write times that they have.
  void addInserts(bool areCopies = false);
  // Adds Upserts and Deletes of rows that exist.
  void addChanges();
  // Adds pairs of a Delete and an Upsert, where each pair moves a row to a new key. A row may move
  // to a key that a later group frees, so the rows arrive only in finishMoves(), which finish()
  // also calls.
  void addMoves();
  void finishMoves();

  // Returns whether the statement, which is its whole transaction, is large enough for a bulk
  // commit.
  [[nodiscard]] bool shouldUseBulkCommit() const;
  // These replace the functions above for a bulk commit, which itself makes the checks that need
  // all of the rows. They call no listener.
  std::int64_t addBulkUpserts(const std::shared_ptr<UpsertRule>& rule,
                              std::span<const ColumnId> defaulted);
  void addBulkInserts(bool areCopies);
  void addBulkChanges();
  void addBulkMoves();

  void finish();

 private:
  using Finder =
      absl::FunctionRef<void(PendingRow& row, std::string_view stored, std::string_view seen)>;

  [[nodiscard]] std::span<PendingRow> staged() const;
  void beginGroup();
  // Locks the rows if the statement does so. Returns false if the statement is going to restart, in
  // which case it drops the group.
  bool lock(std::span<const PendingRow> rows, bool isBulk = false);
  void endGroup();
  BulkRows& moveToBulk();
  void dropGroup();

  // Looks up the key of each row, and calls `found`. `seen` is empty if the existing row has
  // expired.
  void findEach(std::span<PendingRow> rows, Finder found);
  void requireUnchanged(PendingRow& row, std::string_view stored);
  void leaveTombstone(PendingRow& deletion, std::string_view deleted);
  [[nodiscard]] bool isOlderThanDeletedRow(const PendingRow& row, Tombstones& stored) const;
  void report(const RowChange& change);
  std::int64_t applyRule(const RuleUse& use);
  void requireFreeKeys();
  // Turns the second row of each pair into the whole row that arrives, and calls `visit` with both.
  bool completeMoves(bool isBulk, absl::FunctionRef<void(const RowChange&)> visit);

  Transaction& transaction_;
  const TablePtr& table_;
  const ReadPoint& point_;
  Options options_;
  TtlCheck ttlCheck_;
  RowConstraints constraints_;
  std::optional<StatementIndexCheck> indexCheck_;
  bool mustRestart_ = false;
  bool isBulk_ = false;

  // The state of the current group. `writes_` is null between groups.
  TableWrites* writes_ = nullptr;
  StoreView before_;
  SnapshotPtr laterSnapshot_;
  std::size_t firstRow_ = 0;
  Arena::Mark firstByte_;
  std::size_t groupBytes_ = 0;

  std::optional<SpillingMap> moves_;  // The moves that have yet to arrive, numbered in order.
  std::uint64_t moveCount_ = 0;
};

}  // namespace bennu
