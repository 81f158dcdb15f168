// Derives all of an index's entries from its table and sorts them, in parallel.
#pragma once

#include <functional>

#include "base/common/external_sort.h"
#include "base/common/worker_pool.h"
#include "storage/table/catalog_version.h"
#include "storage/table/store_loader.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

// Says which rows to derive entries from, and in what form.
struct EntrySortOptions {
  // The span of the table's stored keys to read. It must consist of whole buckets.
  KeySpan rows = KeySpan().under({rowSpace});
  // If set, the sort gets the writes that remove the entries.
  bool areRemovals = false;
  // The rows that the building transaction has replaced, on which an expression may fail.
  PendingView replaced;
};

// Reads the table at `snapshot`, and adds the index's entries to `sort`. Calls `report`, from any
// thread, with the number of rows in each batch. `report` may throw to stop the work.
//
// Postings are added in blocks, whose spans of rows do not overlap.
void sortEntries(const CatalogVersion& version, const Snapshot& snapshot, const Table& table,
                 const Index& index, ExternalSort& sort, WorkerPool& pool, MemoryBudget& budget,
                 const std::function<void(std::size_t rows)>& report,
                 const EntrySortOptions& order = {});

// Gives `loader` the sorted entries of an index, or the sorted writes of a commit to it.
void loadEntries(StoreLoader& loader, Store& store, const Index& index, ExternalSort& sorted,
                 WorkerPool& pool);

}  // namespace bennu
