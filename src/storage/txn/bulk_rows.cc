#include "storage/txn/bulk_rows.h"

#include <algorithm>

#include "storage/table/store_loader.h"

namespace bennu {

std::size_t bulkSortBytes(const MemoryBudget& budget) {
  return std::clamp(budget.limit() / 4, std::size_t{256} << 10, std::size_t{128} << 20);
}

void BulkRows::add(const PendingRow& row) {
  encodePendingRow(row, record_);
  writer_.add(row.key, record_);
  ++size_;
}

void BulkRows::finish(const WorkerPool& pool) {
  writer_.finish();
  parts_ = sort_.finish(StoreLoader::maxParts(pool));
}

}  // namespace bennu
