#pragma once

#include <bennu/connection.h>

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/common/clock.h"
#include "base/common/memory_budget.h"
#include "storage/locks/row_locks.h"
#include "storage/table/catalog_manager.h"
#include "storage/table/store_batch.h"
#include "storage/txn/bulk_commit.h"
#include "storage/txn/table_writes.h"

namespace bennu {

// Runs a connection's transactions, one after another. It holds what the current transaction reads
// and what it has written. commit() is the only way to write rows to a published table.
class Transaction {
 public:
  Transaction(CatalogManager& catalogManager, CommitLocks& locks, MemoryBudget& budget);

  [[nodiscard]] CatalogManager& catalogManager() const { return catalogManager_; }
  // From now on, reads see what `tenant` saw just before `time`, and writes are dated `time`.
  void setAsOf(std::int64_t time, std::string tenant) { asOf_ = {time, std::move(tenant)}; }
  // Returns the time of a statement that starts now.
  [[nodiscard]] std::int64_t time() const { return asOf_ ? asOf_->time : currentTimeMillis(); }
  // Returns the catalog version that a statement starting now would be bound against. It does not
  // pin that version for the transaction.
  [[nodiscard]] CatalogVersionPtr version() { return seen(catalogManager_.current()); }

  [[nodiscard]] Isolation isolation() const { return isolation_; }
  // Ends the current transaction and sets the isolation level. There must be no pending writes.
  void setIsolation(Isolation isolation);
  [[nodiscard]] bool hasWrites() const;

  // Returns the state that the next statement reads. The result may have a snapshot even if
  // `needsSnapshot` is false.
  [[nodiscard]] ReadPoint readPoint(bool needsSnapshot);
  // Lets a repeatable read transaction see the connection's own DDL. Its snapshot may then be older
  // than an index, so the transaction stops using indexes.
  void followOwnSchemaChange();
  [[nodiscard]] bool mayUseIndexes() const { return mayUseIndexes_; }

  // view() returns a store as a query sees it, and viewOfTarget() returns a table as the checks of
  // a write see it. After setAsOf(), both throw HistoryGone if the rows as of that time are gone.
  [[nodiscard]] StoreView view(const Table& table, const RowLayout& layout, const ReadPoint& point);
  [[nodiscard]] StoreView viewOfTarget(const Table& table, const ReadPoint& point) {
    return makeView(table, table.layout, point);
  }
  [[nodiscard]] TableWrites& writesTo(const TablePtr& table);
  // Charges the pending writes to the memory budget, and should be called as they grow. Throws
  // TooManyPendingWrites if they no longer fit.
  void accountForWrites();
  void releaseUnusedMemory() noexcept { (void)memory_.tryResize(bytesHeld()); }

  // Declares that the next statement is the whole transaction, so that a large write may use a bulk
  // commit.
  void markOneStatement() { isOneStatement_ = true; }
  [[nodiscard]] bool isOneStatement() const { return isOneStatement_; }
  // Returns whether the rows that are pending for `store` should be written by a bulk commit.
  [[nodiscard]] bool shouldUseBulkCommit(const Store& store) const;
  // Returns the bulk commit, and starts it if necessary. From then on, all of the statement's rows
  // must go to the bulk commit.
  BulkCommit& bulk(WorkerPool& pool, const Cancellation& cancellation);
  [[nodiscard]] bool isBulk() const { return bulk_ != nullptr; }

  // Returns the tables that have been written to, in the order in which table locks are taken.
  [[nodiscard]] std::vector<TableId> writtenTables() const;
  // Blocks every other commit to these tables until this transaction ends.
  void lockTablesExclusively(std::span<const TableId> tables);

  // Stores every pending write, or throws and stores none. Either way, the transaction ends.
  // Returns the number of rows that a bulk commit skipped because their ROW_TS was stale.
  std::int64_t commit(Durability durability);
  // Commits writes to tables that exist only in the draft of a schema change. It takes no table
  // locks.
  void commitInto(const CatalogVersion& draft, Durability durability);
  void rollback() noexcept;

 private:
  struct HeldTableLock {
    TableId table;
    std::shared_ptr<TableState> state;
    std::unique_lock<TableLock> lock;
  };

  struct AsOf {
    std::int64_t time = 0;
    std::string tenant;
    std::optional<Catalog> catalog;  // Derived from the last catalog version that was read.
  };

  [[nodiscard]] std::size_t bytesHeld() const;
  // Returns `version`, or after setAsOf() a copy of it that has the catalog as of that time.
  [[nodiscard]] CatalogVersionPtr seen(CatalogVersionPtr version);
  [[nodiscard]] StoreView makeView(const Table& table, const RowLayout& layout,
                                   const ReadPoint& point);
  [[nodiscard]] CommitOptions commitOptionsFor(const TableWrites& writes, std::int64_t now) const;
  std::int64_t writeAll(const CatalogVersion& version, Durability durability);

  CatalogManager& catalogManager_;
  CommitLocks& locks_;
  MemoryBudget& budget_;
  MemoryReservation memory_;
  Isolation isolation_ = Isolation::ReadCommitted;
  // Under repeatable read, the read point that the first statement pinned.
  ReadPoint pinned_;
  bool mayUseIndexes_ = true;
  std::optional<AsOf> asOf_;
  std::vector<std::unique_ptr<TableWrites>> writes_;  // Sorted by table id.
  // An object kept for reuse, which saves small transactions their allocations.
  std::unique_ptr<TableWrites> spareWrites_;
  std::vector<HeldTableLock> heldTableLocks_;
  StoreBatch batch_;
  bool isOneStatement_ = false;
  std::unique_ptr<BulkCommit> bulk_;
};

}  // namespace bennu
