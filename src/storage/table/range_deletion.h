#pragma once

#include <vector>

#include "storage/table/catalog_transaction.h"
#include "storage/table/store_loader.h"

namespace bennu {

// Deletes the rows of a range partition that is being dropped, in the commit that drops it. That
// covers their earlier versions, their archive, and the indexes that are partitioned like the
// table.
class RangeDeletion {
 public:
  // `version` is the one being committed. Stores that it no longer names are left alone.
  RangeDeletion(CatalogVersionPtr version, const DroppedRange& dropped);

  // Returns the stores that the loader must have been given.
  [[nodiscard]] std::vector<Store*> stores() const;
  void addTo(StoreLoader& loader, WriteBatch& batch, CatalogTransaction& transaction) const;
  // Call this once the commit has succeeded.
  void noteDeleted(CatalogManager& catalogManager) const;

 private:
  CatalogVersionPtr version_;
  RangeId range_;
  const Table* table_;
  std::vector<const RowLayout*> partitioned_;
};

// Updates a store after `span` has been deleted from it: queues the span for compaction, and
// removes it from the guideposts.
void noteRangeDeleted(CatalogManager& catalogManager, const CatalogVersion& version,
                      const RowLayout& layout, const KeySpan& span);

}  // namespace bennu
