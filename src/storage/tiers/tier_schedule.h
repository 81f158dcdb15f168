#pragma once

#include <chrono>
#include <map>

#include "storage/table/standalone_change.h"

namespace bennu {

// Does the background work of partitioned tables: it follows each TierPolicy, and merges late rows
// into their archives. Work that would wait for another transaction's DDL is left for later.
class TierSchedule {
 public:
  TierSchedule(CatalogManager& catalogManager, MemoryBudget& budget, WorkerPool& pool)
      : catalogManager_(catalogManager), budget_(budget), pool_(pool) {}

  // Adds the ranges that are due. Requires that the table is partitioned by range.
  void addRanges(TableId table, const Cancellation& cancellation);
  // Does all that is due for such a table, unless it was visited too recently.
  void visit(TableId table, const Cancellation& cancellation);
  // Forgets the tables that are gone.
  void follow(const Catalog& catalog);

 private:
  using Clock = std::chrono::steady_clock;

  struct Visit {
    Clock::time_point due;
    Clock::time_point mergeDue;
    bool hadLateRows = false;
  };

  void dropOldRanges(TableId table, const Cancellation& cancellation);
  void archiveOldRanges(TableId table, const Cancellation& cancellation);
  void mergeLateRows(TableId table, Visit& visit, const Cancellation& cancellation);
  // Calls `work` with the table's current definition, unless the table is gone. With
  // `locksDefinition`, it does so only if it can lock that at once.
  void withTable(
      TableId table, bool locksDefinition, const Cancellation& cancellation,
      absl::FunctionRef<void(const BuildResources&, const CatalogVersion&, const Table&)> work);

  CatalogManager& catalogManager_;
  MemoryBudget& budget_;
  WorkerPool& pool_;
  std::map<TableId, Visit> visits_;
};

}  // namespace bennu
