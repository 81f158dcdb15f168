// Fills an index while commits to its table go on.
//
// 1. Commits start to record the keys that they change, and the build takes a snapshot.
// 2. It sorts the snapshot's entries, and ingests them.
// 3. Commits start to keep the index up. The build repairs the recorded keys, a few at a time and
//    under their row locks, so it ends however fast the writers are.
// 4. For a unique index, commits start to check it, and the build checks what is there.
// 5. The index is published as ACTIVE.
//
// Commits wait only at each "start", for those in progress to end.
#pragma once

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "base/common/worker_pool.h"
#include "storage/locks/row_locks.h"
#include "storage/table/catalog_manager.h"

namespace bennu {

struct BuildTarget {
  TableId table = 0;
  StoreId store = 0;  // An index keeps its store until it is dropped, emptied or built again.
};

struct BuildResources {
  CatalogManager& catalogManager;
  CommitLocks& locks;
  MemoryBudget& budget;
  WorkerPool& pool;
  const Cancellation& cancellation;
};

// Requires a BUILDING index whose store is empty, and that the caller has claimed. Returns false if
// other DDL has taken its place meanwhile. If it throws, the index is still BUILDING, and commits
// leave it alone.
bool buildIndex(const BuildResources& resources, BuildTarget target);

}  // namespace bennu
