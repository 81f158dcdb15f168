// Builds an index online, while commits to its table continue.
//
// 1. Commits start to record the keys that they change, and the build takes a snapshot.
// 2. The build sorts the snapshot's entries, and ingests them.
// 3. Commits start to maintain the index. The build repairs the entries of the recorded keys, a few
//    at a time and between commits, so it finishes however fast the writers are.
// 4. For a unique index, commits start to check uniqueness, and the build checks the existing
//    entries.
// 5. The index is published as ACTIVE.
//
// New commits are blocked only at each "start" above, until the commits in progress have ended.
#pragma once

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "base/common/worker_pool.h"
#include "storage/table/catalog_manager.h"
#include "storage/table/standalone_change.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

// Identifies one build of an index.
struct BuildTarget {
  TableId table = 0;
  StoreId store = 0;  // An index keeps its store until it is dropped, emptied or rebuilt.
};

// Builds an index. The index must be BUILDING, its store must be empty, and the caller must have
// set IndexBuildState::isClaimed. Returns false if other DDL has superseded the build in the
// meantime. If this throws, the index is still BUILDING, and commits ignore it.
bool buildIndex(const BuildResources& resources, BuildTarget target);

// Fills the empty store of an index that a transaction has defined, from its table's stored rows.
// The transaction must exclude the table's writers. `replaced` are its own uncommitted rows, whose
// entries its commit adds. Uniqueness is not checked.
void loadIndex(const BuildResources& resources, const ReadPoint& point, const Table& table,
               const Index& index, PendingView replaced);

}  // namespace bennu
