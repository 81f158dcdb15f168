#pragma once

#include <absl/functional/function_ref.h>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "base/common/cancellation.h"
#include "storage/catalog/sequences.h"
#include "storage/catalog/stored_catalog.h"
#include "storage/kv/foreign_store.h"
#include "storage/kv/ingestion.h"
#include "storage/kv/storage.h"
#include "storage/kv/watermark.h"
#include "storage/locks/lock_manager.h"
#include "storage/table/catalog_version.h"
#include "storage/table/database_clock.h"

namespace bennu {

// Owns the tables of one open database, and holds the current catalog version. It is thread-safe.
class CatalogManager final : public TableDefinitions {
 public:
  // Loads the catalog and all guideposts, and drops the stores and files that unfinished work left
  // behind.
  CatalogManager(Storage& storage, StoredExpressionBinder bindExpressions, std::size_t chunkRows);
  CatalogManager(const CatalogManager&) = delete;
  CatalogManager& operator=(const CatalogManager&) = delete;
  ~CatalogManager() override;

  [[nodiscard]] Storage& storage() const { return storage_; }
  [[nodiscard]] DatabaseClock& clock() { return clock_; }
  // Returns the highest position of any change stream that has been dropped.
  [[nodiscard]] Watermark& droppedPosition() { return droppedPosition_; }
  [[nodiscard]] FileRegistry& files() { return files_; }
  [[nodiscard]] StoredExpressionBinder expressionBinder() const { return bindExpressions_; }
  [[nodiscard]] LockManager& locks() { return locks_; }
  [[nodiscard]] Sequences& sequences() { return sequences_; }
  [[nodiscard]] ForeignStores& foreignStores() { return foreignStores_; }

  // The manager of a read-only database has an empty storage of its own. It serves the tables of
  // another manager, which this function replaces as the writer moves on.
  void follow(const std::shared_ptr<CatalogManager>& source);
  // Returns the manager whose storage has the tables of the current version, or of `version`.
  [[nodiscard]] std::shared_ptr<CatalogManager> source();
  [[nodiscard]] CatalogManager& sourceOf(const CatalogVersion& version) {
    return version.source ? *version.source : *this;
  }

  [[nodiscard]] CatalogVersionPtr current() const;
  // Takes a snapshot, and returns it with the catalog version that was current when it was taken.
  [[nodiscard]] std::pair<CatalogVersionPtr, SnapshotPtr> pin() const;
  // Works like pin(), but also guarantees that the catalog stored in the snapshot is no newer than
  // the returned version. It waits for any DDL that is in the middle of publishing.
  [[nodiscard]] std::pair<CatalogVersionPtr, SnapshotPtr> pinBetweenChanges();
  [[nodiscard]] TablePtr latestTable(TableId id) const override;
  [[nodiscard]] std::pair<TablePtr, SnapshotPtr> pinTable(TableId id) const override;
  // Returns the catalog as `tenant` saw it just before `time`. `now` is the current catalog.
  [[nodiscard]] Catalog catalogAsOf(const Catalog& now, std::int64_t time,
                                    const std::string& tenant) const;

  // Scans a store to place its guideposts `width` bytes apart, and then stores and publishes them.
  void collectGuideposts(const CatalogVersion& version, const RowLayout& layout,
                         std::uint64_t width, const Cancellation& cancellation);
  // Stores and publishes a store's guideposts. Does nothing if the store has been dropped.
  void storeGuideposts(const CatalogVersion& version, const RowLayout& layout,
                       Guideposts guideposts);

  // Returns an id that no table, store or foreign key has had.
  [[nodiscard]] std::uint32_t newId() { return nextId_++; }
  [[nodiscard]] std::uint64_t newVersionNumber() { return ++lastVersionNumber_; }
  [[nodiscard]] std::shared_ptr<Store> openStore(const Table& table, StoreId id,
                                                 KeySpacePtr keySpace, KeySpacePtr segments);

  // Takes the changed objects from `draft`, and makes them part of the current version. It adds
  // their records to `batch` and calls `write`, which must store the batch durably. The caller
  // holds the locks on those objects, and their tables' latches.
  void publish(const CatalogVersion& draft, const ChangedObjects& changed, std::int64_t time,
               WriteBatch& batch, absl::FunctionRef<void()> write);

 private:
  // A version whose records are being written. A snapshot has them if it has this record of the
  // next id, which no other version stores.
  struct Arrival {
    CatalogVersionPtr version;
    std::string nextIdRecord;
  };

  Storage& storage_;
  StoredExpressionBinder bindExpressions_;
  DatabaseClock clock_;
  Watermark droppedPosition_;
  FileRegistry files_;
  Sequences sequences_;
  ForeignStores foreignStores_;
  LockManager locks_;
  // Held while a catalog version is published. It keeps guideposts from being stored after their
  // store has been dropped.
  std::mutex recordsMutex_;
  mutable std::mutex currentMutex_;
  mutable CatalogVersionPtr current_;
  mutable std::shared_ptr<const Arrival> arriving_;
  std::atomic<std::uint32_t> nextId_ = 1;
  std::atomic<std::uint64_t> lastVersionNumber_ = 1;
};

}  // namespace bennu
