#pragma once

#include <absl/functional/function_ref.h>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <bennu/connection.h>
#include "storage/table/standalone_change.h"
#include "storage/table/store_batch.h"
#include "storage/txn/deferred_checks.h"
#include "storage/txn/read_set.h"
#include "storage/txn/table_commit.h"
#include "storage/txn/write_set.h"

namespace bennu {

// Runs a connection's transactions, one after another. It holds what the current transaction reads,
// what it has locked, and its uncommitted rows and DDL. When a transaction begins and ends is
// decided above it, by TransactionBlock. It is not thread-safe.
class Transaction {
 public:
  Transaction(CatalogManager& catalogManager, MemoryBudget& budget, WorkerPool& pool);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() { rollback(); }

  [[nodiscard]] CatalogManager& catalogManager() const { return catalogManager_; }
  [[nodiscard]] CatalogTransaction& catalog() { return catalog_; }
  [[nodiscard]] LockOwner& locks() { return locks_; }
  [[nodiscard]] WriteSet& writes() { return writes_; }
  [[nodiscard]] const ReadSet& reads() const { return reads_; }
  [[nodiscard]] DeferredChecks& deferredChecks() { return deferredChecks_; }
  [[nodiscard]] StoreBatch& batch() { return batch_; }
  [[nodiscard]] const SpillSpace& spillSpace() const { return spillSpace_; }
  // Returns the cancellation of the statement that is running, if there is one.
  [[nodiscard]] const Cancellation& cancellation() const {
    return locks_.cancellation() ? *locks_.cancellation() : uncancelled_;
  }
  [[nodiscard]] BuildResources resources() {
    return {catalogManager_, locks_, spillSpace_.budget, pool_, cancellation()};
  }

  // From now on, reads see what `tenant` saw just before `time`, and writes are dated `time`.
  void setAsOf(std::int64_t time, std::string tenant) { asOf_ = {time, std::move(tenant)}; }
  // Returns the time of a statement that starts now.
  [[nodiscard]] std::int64_t time() const {
    return asOf_ ? asOf_->time : catalogManager_.clock().now();
  }

  [[nodiscard]] Isolation isolation() const { return isolation_; }
  // Requires that the transaction has not read anything.
  void setIsolation(Isolation isolation) { isolation_ = isolation; }
  // Returns whether there is anything to commit or roll back: rows, DDL, locks or savepoints.
  [[nodiscard]] bool hasPending() const {
    return !writes_.empty() || !records_.empty() || catalog_.hasChanges() || locks_.holdsAny() ||
           !savepoints_.empty();
  }
  // Returns whether rollback() has anything to do. After most short queries it has not.
  [[nodiscard]] bool hasState() const {
    return hasSnapshot() || hasPending() || !deferredChecks_.modes.areDefault();
  }
  // Declares that the next statement is the whole transaction, so that a large write may go
  // straight to a bulk commit, and the checks that the commit repeats can be skipped.
  void markOneStatement() { isOneStatement_ = true; }
  [[nodiscard]] bool isOneStatement() const { return isOneStatement_; }

  // Reading

  // Returns the catalog version that a statement starting now would be bound against. It does not
  // pin that version for the transaction.
  [[nodiscard]] CatalogVersionPtr version() { return seen(catalog_.latest()); }
  // Returns the state that the next statement reads. The result may have a snapshot even if
  // `needsSnapshot` is false.
  [[nodiscard]] ReadPoint readPoint(bool needsSnapshot);
  // Returns the latest state, whatever the isolation level. Constraints and DDL read it.
  [[nodiscard]] ReadPoint latestPoint();
  // Returns the snapshot at which the whole transaction reads a table, or null under read
  // committed.
  [[nodiscard]] const Snapshot* baselineOf(const Table& table) const;
  [[nodiscard]] bool hasSnapshot() const { return pinned_.snapshot != nullptr; }
  // Returns false if an index may be newer than the transaction's snapshot.
  [[nodiscard]] bool mayUseIndexes() const { return mayUseIndexes_; }

  // view() returns a store as a query sees it, and viewOfTarget() returns a table as the checks of
  // a write see it. After setAsOf(), both throw HistoryGone if the rows as of that time are gone.
  [[nodiscard]] StoreView view(const Table& table, const RowLayout& layout, const ReadPoint& point);
  [[nodiscard]] StoreView viewOfTarget(const Table& table, const ReadPoint& point) {
    return isolatedView(table, table.layout, point);
  }
  // Returns a store at a latestPoint(). An index may then have entries that their rows no longer
  // match.
  [[nodiscard]] StoreView viewOfLatest(const Table& table, const RowLayout& layout,
                                       const ReadPoint& point);
  // Returns a function that calls viewOfLatest(). `point` must outlive it.
  [[nodiscard]] ViewMaker latestViews(const ReadPoint& point);

  // Writing

  // Takes the lock that every writer of a table holds, and returns whether it is new.
  bool lockWriters(const Table& table);
  // From now on, notes in `tables` each table on which the transaction could conflict. It may be
  // null.
  void noteTablesIn(std::map<TableId, QualifiedName>* tables) { usedTables_ = tables; }
  // Works like lockWriters(), for a statement that was bound at `point`. If DDL has intervened, it
  // throws StatementRestart, or Conflict if the transaction's snapshot is pinned.
  void lockForWriting(const Table& table, const ReadPoint& point);
  // Returns whether rows that have just been locked are still as they were at `snapshot`. If the
  // snapshot is pinned, it compares them with that, and throws Conflict in place of returning
  // false.
  [[nodiscard]] bool areRowsUnchanged(const Table& table, const CatalogVersion& version,
                                      const Snapshot& snapshot,
                                      std::span<const std::string_view> keys) const;

  // Returns the writes for the running statement to add to.
  [[nodiscard]] TableWrites& writesTo(const TablePtr& table) {
    return writes_.open(table, savepoints_.size());
  }
  // Charges the pending writes to the memory budget, as far as it allows.
  void accountForWrites() noexcept { (void)memory_.tryResize(writes_.bytesHeld()); }
  // Spills the pending writes if they have outgrown the budget. No log may hold unchecked rows.
  void spillIfLarge();
  void spill(TableWrites& writes);
  [[nodiscard]] CommitOptions commitOptionsFor(const TableWrites& writes, std::int64_t now) const;

  // Makes the commit store a metadata record together with the rows. Only the end of the
  // transaction undoes this.
  void putRecord(std::string key, std::string value) {
    records_.insert_or_assign(std::move(key), std::move(value));
  }
  [[nodiscard]] const std::map<std::string, std::string>& records() const { return records_; }

  // Makes a change to the catalog part of the transaction.
  void apply(SchemaChange& change);
  // Notes that an index has been filled with rows that the transaction's snapshot may lack.
  void noteIndexLoaded() { mayUseIndexes_ = !pinned_.snapshot; }
  // Lets the transaction see DDL that its connection has committed by itself.
  void followOwnSchemaChange();

  // Statements and savepoints

  // Calls `statement`, again after each StatementRestart. If it throws, nothing of it is left.
  void runStatement(absl::FunctionRef<void()> statement);
  // Throws StatementRestart, because rows have changed since the statement read them at `snapshot`.
  [[noreturn]] void restartStatement(SnapshotPtr snapshot);
  // Returns the snapshot of the statement's first attempt if restartStatement() has ended that, or
  // null.
  [[nodiscard]] const Snapshot* firstAttempt() const { return firstAttempt_.get(); }

  // Savepoints are numbered by depth, from 1. Rolling back to one keeps it.

  void addSavepoint() {
    savepoints_.push_back({locks_.mark(), catalog_.savepoint(), deferredChecks_.modes});
  }
  void rollBackTo(std::size_t depth);
  void release(std::size_t depth) noexcept;

  // Discards everything. commit() in commit.h also ends with this.
  void rollback() noexcept;
  // Works like rollback(), but keeps the snapshot and the record of what has been read.
  void discardPending() noexcept;
  // Makes a transaction whose snapshot is pinned read these tables as they are now. It has created
  // them.
  void seeCommitted(std::span<const TableId> tables);

 private:
  struct Savepoint {
    LockOwner::Mark locks = 0;
    CatalogTransaction::Savepoint catalog;
    ConstraintModes constraintModes;
  };

  struct AsOf {
    std::int64_t time = 0;
    std::string tenant;
    std::optional<Catalog> catalog;  // Derived from the last catalog version that was read.
  };

  // Returns `version`, or after setAsOf() a copy of it that has the catalog as of that time.
  [[nodiscard]] CatalogVersionPtr seen(CatalogVersionPtr version);
  [[nodiscard]] StoreView isolatedView(const Table& table, const RowLayout& layout,
                                       const ReadPoint& point);
  // Returns the table as its index overlays are derived from it, and the commits that they must
  // follow.
  [[nodiscard]] std::pair<StoreView, std::shared_ptr<CommitTracker>> basisOfOverlays(
      TableWrites& writes, const Table& table, const ReadPoint& point) const;
  void undoTo(std::size_t depth);

  CatalogManager& catalogManager_;
  WorkerPool& pool_;
  SpillSpace spillSpace_;
  MemoryReservation memory_;
  Cancellation uncancelled_;
  LockOwner locks_;
  CatalogTransaction catalog_;
  WriteSet writes_;
  std::map<std::string, std::string> records_;
  StoreBatch batch_;
  DeferredChecks deferredChecks_;
  std::vector<Savepoint> savepoints_;
  bool isOneStatement_ = false;
  SnapshotPtr firstAttempt_;
  std::map<TableId, QualifiedName>* usedTables_ = nullptr;

  Isolation isolation_ = Isolation::ReadCommitted;
  std::optional<AsOf> asOf_;
  // Above read committed, the read point that the first statement pinned.
  ReadPoint pinned_;
  std::uint64_t pinnedBaseNumber_ = 0;  // The number of the published version at that moment.
  std::map<TableId, SnapshotPtr> laterSnapshots_;
  bool mayUseIndexes_ = true;
  ReadSet reads_;
};

}  // namespace bennu
