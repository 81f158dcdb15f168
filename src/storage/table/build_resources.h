#pragma once

#include "base/common/external_sort.h"
#include "base/common/worker_pool.h"
#include "storage/locks/lock_owner.h"
#include "storage/table/catalog_manager.h"

namespace bennu {

// What a long piece of work on a table needs, such as an index build.
struct BuildResources {
  CatalogManager& catalogManager;
  LockOwner& locks;
  MemoryBudget& budget;
  WorkerPool& pool;
  const Cancellation& cancellation;

  [[nodiscard]] ExternalSort::Resources forSorting() const {
    return {catalogManager.storage().scratchDirectory(), budget, cancellation};
  }
};

}  // namespace bennu
