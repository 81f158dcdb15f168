#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "base/common/persistent_map.h"
#include "storage/catalog/catalog.h"
#include "storage/catalog/stored_catalog.h"
#include "storage/columnar/seal_target.h"
#include "storage/kv/watermark.h"
#include "storage/locks/table_latch.h"
#include "storage/table/commit_tracker.h"
#include "storage/table/store.h"

namespace bennu {

class CatalogManager;
class IndexRouter;

// The state that lasts for a table's whole life, and that all catalog versions share.
struct TableState {
  TableState(Storage& storage, TableId table, bool isTemporary = false);

  TableLatch latch;
  CommitTracker commits;
  std::atomic<std::int64_t> lastRowId = 0;
  // A row that existed at or before this time may have been removed without leaving any history.
  Watermark deletedUntil;

  // A range partition that is being dropped, archived or restored.
  struct MovingRange {
    RangeId id = noRange;
    // If this is set, the range takes writes, and commits give it their keys. It must not throw.
    std::function<void(std::string_view key)> record;
  };
  std::vector<MovingRange> movingRanges;
  std::mutex movingRangesMutex;

  // The last position assigned, if the table is a change stream. A commit holds the mutex from when
  // it takes its first position until its writes are visible, so a reader never sees a position
  // before it can see all earlier ones.
  Watermark lastPosition;
  std::mutex positionMutex;

  // The router for the definition that was last written under. See CatalogVersion::indexRouter().
  std::shared_ptr<const IndexRouter> indexRouter;
  std::mutex indexRouterMutex;
};

// A version of the catalog, with the stores that it names. Holding a version keeps its stores
// readable, even after they have been dropped.
struct CatalogVersion {
  // In a read-only database, this holds the state of the writer's files that the stores belong to.
  // It is null otherwise.
  std::shared_ptr<CatalogManager> source;
  Catalog catalog;
  PersistentMap<StoreId, std::shared_ptr<Store>> stores;
  PersistentMap<TableId, std::shared_ptr<TableState>> states;

  [[nodiscard]] Store& store(const RowLayout& layout) const { return *stores.at(layout.store); }
  [[nodiscard]] TableState& state(const Table& table) const { return *states.at(table.id); }
  // Requires that `table` is this version's definition.
  [[nodiscard]] std::shared_ptr<const IndexRouter> indexRouter(const Table& table) const;

  // Makes the changed objects, with their stores and states, the same as they are in `source`.
  void copyChanges(const CatalogVersion& source, const ChangedObjects& changed);
  // Returns the stores that the given tables have in this version and lack in `later`.
  [[nodiscard]] std::vector<StoreId> storesMissingFrom(
      const CatalogVersion& later, const PersistentMap<TableId, bool>& tables) const;
  [[nodiscard]] SealTarget sealTarget(const Table& table, const RowLayout& layout) const {
    return {table, layout, store(layout).keySpace(), store(layout).chunks()};
  }
};

using CatalogVersionPtr = std::shared_ptr<const CatalogVersion>;

// The state that a statement reads: a catalog version, and a snapshot if the statement needs one.
struct ReadPoint {
  CatalogVersionPtr version;
  SnapshotPtr snapshot;
};

}  // namespace bennu
