#pragma once

#include "common/cancellation.h"
#include "common/memory_budget.h"
#include "table/table_directory.h"
#include "txn/row_locks.h"

namespace bennu {

// Deletes a table's expired rows, with their index entries and earlier versions, in small commits.
// Readers already pass over those rows, so this only frees their space and tells the change stream.
// Returns a time before which none of the other rows expires by its age.
std::int64_t removeExpiredRows(TableDirectory& directory, CommitLocks& locks, MemoryBudget& budget,
                               const TablePtr& table, const Cancellation& cancellation);

}  // namespace bennu
