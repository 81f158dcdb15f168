#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "storage/catalog/catalog.h"
#include "storage/columnar/seal_target.h"
#include "storage/kv/watermark.h"
#include "storage/locks/table_lock.h"
#include "storage/table/store.h"

namespace bennu {

// What lasts for a table's whole life, whatever DDL does to it.
struct TableState {
  TableState(Storage& storage, TableId table);

  TableLock tableLock;
  std::atomic<std::int64_t> lastRowId = 0;
  // A row that was there at this time, or an earlier one, may have gone without a trace.
  Watermark deletedUntil;

  // The ranges that are being dropped, archived or restored, and so take no writes.
  std::vector<RangeId> lockedRanges;
  std::mutex lockedRangesMutex;

  // Of a change stream. A commit holds the mutex from its first position until it can be seen, so a
  // reader never sees a position before an earlier one.
  Watermark lastPosition;
  std::mutex positionMutex;
};

// A version of the catalog, with the stores that it names. Holding one keeps those readable, even
// after they are dropped.
struct CatalogVersion {
  Catalog catalog;
  absl::flat_hash_map<StoreId, std::shared_ptr<Store>> stores;
  absl::flat_hash_map<TableId, std::shared_ptr<TableState>> states;

  [[nodiscard]] Store& store(const RowLayout& layout) const { return *stores.at(layout.store); }
  [[nodiscard]] TableState& state(const Table& table) const { return *states.at(table.id); }
  [[nodiscard]] SealTarget sealTarget(const Table& table, const RowLayout& layout) const {
    return {table, layout, store(layout).family(), store(layout).chunks()};
  }
};

using CatalogVersionPtr = std::shared_ptr<const CatalogVersion>;

// What a statement reads: an edition, and a snapshot unless it needs none.
struct ReadPoint {
  CatalogVersionPtr version;
  SnapshotPtr snapshot;
};

}  // namespace bennu
