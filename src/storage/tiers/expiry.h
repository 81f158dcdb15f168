#pragma once

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "base/common/worker_pool.h"
#include "storage/table/catalog_manager.h"

namespace bennu {

// Deletes a table's expired rows, with their index entries and earlier versions, and its lapsed
// tombstones. Readers already skip those rows, so this only frees their space and reports them to
// the change stream. It skips the rows that a transaction has locked. Returns a time before which
// none of the remaining rows can expire by age.
std::int64_t removeExpiredRows(CatalogManager& catalogManager, MemoryBudget& budget,
                               WorkerPool& pool, const TablePtr& table,
                               const Cancellation& cancellation);

}  // namespace bennu
