// The commit, which is the only way in which the rows of a published table change.
#pragma once

#include <functional>
#include <vector>

#include "storage/txn/transaction.h"

namespace bennu {

struct CommitOutcome {
  bool hasWritten = false;
  bool mayBeLost = false;      // Whether it has written only to tables that ask for no durability.
  std::int64_t staleRows = 0;  // The rows that a bulk commit skipped because of their ROW_TS.
  std::vector<TableId> loadedTables;           // The tables that a bulk commit wrote to.
  std::vector<std::function<void()>> actions;  // The work that DDL has scheduled for now.
};

// Stores all of a transaction's rows and DDL atomically, or throws and stores none. Either way, it
// ends with Transaction::discardPending(). Deferred foreign keys must have been checked. The caller
// completes Durability::Remote, by Storage::awaitDurability().
CommitOutcome commit(Transaction& transaction, Durability durability);

}  // namespace bennu
