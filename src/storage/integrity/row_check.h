// Checks a table's rows, and checks its indexes against those rows.
#pragma once

#include "base/common/memory_budget.h"
#include "base/common/worker_pool.h"
#include "storage/integrity/check_context.h"
#include "storage/kv/storage.h"

namespace bennu {

// Checks that every row can be decoded, is stored under the key that its values encode to, and has
// a value in each NOT NULL column.
void checkRows(const CheckContext& context);

// Checks that the index has exactly the entries that the rows produce, and that a unique index has
// no value twice.
void checkIndex(const CheckContext& context, const Index& index, const Storage& storage,
                MemoryBudget& budget, WorkerPool& pool);

}  // namespace bennu
