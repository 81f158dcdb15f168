// Checks foreign keys against the latest rows, whatever the isolation level.
//
// A transaction that adds a child takes the lock on its values in shared mode, and then looks for
// the parent. One that removes a parent takes the lock exclusively, and then looks for children.
// Both keep the lock until they end, so whichever comes second sees what the first has done.
#pragma once

#include <span>

#include "storage/dml/reference_queue.h"
#include "storage/txn/transaction.h"

namespace bennu {

void lockReferences(Transaction& transaction, const Table& child, const ForeignKey& key,
                    std::span<const std::string> values, LockMode mode);

// Throws ConstraintViolated if a child has any of the group's values, and no parent has them. With
// `isRestricted`, it makes no difference whether another parent has them.
void checkReferences(Transaction& transaction, const reference_queue::Group& group,
                     bool isRestricted = false);

// Runs the checks that the transaction has deferred. Unless `isCommit` is set, it leaves out those
// of the keys that are still deferred.
void runDeferredChecks(Transaction& transaction, bool isCommit);

}  // namespace bennu
