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

// A connection's transactions, one after another: what the present one reads, and what it has
// written. commit() is the only way in which the rows of a published table change.
class Transaction {
 public:
  Transaction(CatalogManager& catalogManager, CommitLocks& locks, MemoryBudget& budget);

  [[nodiscard]] CatalogManager& catalogManager() const { return catalogManager_; }
  // From now on it reads what `tenant` saw just before `time`, and dates its writes with that.
  void setAsOf(std::int64_t time, std::string tenant) { asOf_ = {time, std::move(tenant)}; }
  // The time of a statement that starts now.
  [[nodiscard]] std::int64_t time() const { return asOf_ ? asOf_->time : currentTimeMillis(); }
  // What a statement that starts now would be bound in. It pins nothing.
  [[nodiscard]] CatalogVersionPtr version() { return seen(catalogManager_.current()); }

  [[nodiscard]] Isolation isolation() const { return isolation_; }
  // Requires that nothing is pending. Ends the present transaction.
  void setIsolation(Isolation isolation);
  [[nodiscard]] bool hasWrites() const;

  // What the next statement reads. It may have a snapshot that was not asked for.
  [[nodiscard]] ReadPoint readPoint(bool needsSnapshot);
  // Lets a repeatable read see the connection's own DDL. Its snapshot may then be older than an
  // index, so it uses none.
  void followOwnSchemaChange();
  [[nodiscard]] bool mayUseIndexes() const { return mayUseIndexes_; }

  // For a query, and for the checks of a write. Both throw 9007 if the rows of that time are gone.
  [[nodiscard]] StoreView view(const Table& table, const RowLayout& layout, const ReadPoint& point);
  [[nodiscard]] StoreView viewOfTarget(const Table& table, const ReadPoint& point) {
    return makeView(table, table.layout, point);
  }
  [[nodiscard]] TableWrites& writesTo(const TablePtr& table);
  // Call it as writes grow. Throws 729 if they no longer fit in the memory budget.
  void accountForWrites();
  void releaseUnusedMemory() noexcept { (void)memory_.tryResize(bytesHeld()); }

  // Says that the next statement is the whole transaction, so that a large write may be a bulk one.
  void markOneStatement() { isOneStatement_ = true; }
  [[nodiscard]] bool isOneStatement() const { return isOneStatement_; }
  // Whether the rows that are pending for `store` should go that way.
  [[nodiscard]] bool shouldUseBulkCommit(const Store& store) const;
  // Starts it, if need be. From then on all of the statement's rows must go there.
  BulkCommit& bulk(WorkerPool& pool, const Cancellation& cancellation);
  [[nodiscard]] bool isBulk() const { return bulk_ != nullptr; }

  // The tables that have been written to, in the order in which gates are taken.
  [[nodiscard]] std::vector<TableId> writtenTables() const;
  // Keeps every other commit away from these tables until this transaction ends.
  void lockTablesExclusively(std::span<const TableId> tables);

  // Stores every pending write, or throws and stores none. Either way the transaction is over.
  // Returns how many rows a bulk commit has left out for their ROW_TS.
  std::int64_t commit(Durability durability);
  // The same, for tables that only the draft of a schema change has.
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
    std::optional<Catalog> catalog;  // Made from the last edition that was read.
  };

  [[nodiscard]] std::size_t bytesHeld() const;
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
  ReadPoint pinned_;  // Under repeatable read, from the first statement on.
  bool mayUseIndexes_ = true;
  std::optional<AsOf> asOf_;
  std::vector<std::unique_ptr<TableWrites>> writes_;  // In order of table id.
  std::unique_ptr<TableWrites> spareWrites_;          // Saves small transactions their allocations.
  std::vector<HeldTableLock> heldTableLocks_;
  StoreBatch batch_;
  bool isOneStatement_ = false;
  std::unique_ptr<BulkCommit> bulk_;
};

}  // namespace bennu
