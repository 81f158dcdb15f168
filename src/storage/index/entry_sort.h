// Derives all of an index's entries from its table, and sorts them, on all threads.
#pragma once

#include <functional>

#include "base/common/external_sort.h"
#include "base/common/worker_pool.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Which entries are wanted, and as what.
struct EntryOrder {
  KeySpan rows = KeySpan().under({rowSpace});  // The stored keys of whole buckets.
  bool areRemovals = false;                    // Then they have no values.
};

// Reads the table at `snapshot`. It calls `report`, from any thread, with the rows of each batch;
// that may throw to stop it.
void sortEntries(const CatalogVersion& version, const Snapshot& snapshot, const Table& table,
                 const Index& index, ExternalSort& sort, WorkerPool& pool,
                 const MemoryBudget& budget, const std::function<void(std::size_t rows)>& report,
                 const EntryOrder& order = {});

}  // namespace bennu
