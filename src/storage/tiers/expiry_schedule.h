#pragma once

#include <cstdint>
#include <map>

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "storage/locks/row_locks.h"
#include "storage/table/catalog_manager.h"

namespace bennu {

// Decides when the background looks for each table's expired rows. A look reads the whole table,
// so they are spaced to take a small share of the time.
class ExpirySchedule {
 public:
  ExpirySchedule(CatalogManager& catalogManager, CommitLocks& locks, MemoryBudget& budget)
      : catalogManager_(catalogManager), locks_(locks), budget_(budget) {}

  void removeWhatIsDue(const CatalogVersion& version, const Cancellation& cancellation);

 private:
  struct Visit {
    std::int64_t definedAt = 0;  // Of the table, whose TTL may since have changed.
    std::int64_t due = 0;
  };

  CatalogManager& catalogManager_;
  CommitLocks& locks_;
  MemoryBudget& budget_;
  std::map<TableId, Visit> visits_;
};

}  // namespace bennu
