#pragma once

#include <cstdint>
#include <map>

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "base/common/worker_pool.h"
#include "storage/table/catalog_manager.h"

namespace bennu {

// Decides when background maintenance removes each table's expired rows. Each pass reads the whole
// table, so the passes are spaced out to take only a small fraction of the time.
class ExpirySchedule {
 public:
  ExpirySchedule(CatalogManager& catalogManager, MemoryBudget& budget, WorkerPool& pool)
      : catalogManager_(catalogManager), budget_(budget), pool_(pool) {}

  void removeWhatIsDue(const CatalogVersion& version, const Cancellation& cancellation);

 private:
  struct Visit {
    // The table's definedAt when the visit was scheduled. If it changes, so may the TTL.
    std::int64_t definedAt = 0;
    std::int64_t due = 0;
  };

  CatalogManager& catalogManager_;
  MemoryBudget& budget_;
  WorkerPool& pool_;
  std::map<TableId, Visit> visits_;
};

}  // namespace bennu
