// Checks a table's rows, and its indexes against them.
#pragma once

#include "base/common/memory_budget.h"
#include "base/common/worker_pool.h"
#include "storage/integrity/check_context.h"
#include "storage/kv/storage.h"

namespace bennu {

// Every row must decode, lie under the key that its values give, and have its required columns.
void checkRows(const CheckContext& context);

// The index must have just the entries that the rows give, and a unique one no value twice.
void checkIndex(const CheckContext& context, const Index& index, const Storage& storage,
                MemoryBudget& budget, WorkerPool& pool);

}  // namespace bennu
