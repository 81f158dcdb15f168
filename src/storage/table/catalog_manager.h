#pragma once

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
#include "storage/table/catalog_version.h"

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
  [[nodiscard]] FileRegistry& files() { return files_; }
  [[nodiscard]] StoredExpressionBinder expressionBinder() const { return bindExpressions_; }
  [[nodiscard]] Sequences& sequences() { return sequences_; }
  [[nodiscard]] ForeignStores& foreignStores() { return foreignStores_; }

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

 private:
  friend class SchemaChange;

  void openStore(CatalogVersion& version, const Table& table, const RowLayout& layout,
                 ColumnFamilyPtr family, ColumnFamilyPtr segments);
  void publish(CatalogVersionPtr version, WriteBatch& changes, Ingestion& rows);

  Storage& storage_;
  StoredExpressionBinder bindExpressions_;
  FileRegistry files_;
  Sequences sequences_;
  ForeignStores foreignStores_;
  std::mutex changeMutex_;  // A SchemaChange holds this mutex until it is published or destroyed.
  // Held while a catalog version is published. It keeps guideposts from being stored after their
  // store has been dropped.
  std::mutex recordsMutex_;
  mutable std::mutex currentMutex_;
  CatalogVersionPtr current_;
  // The next unused id. Tables and stores take their ids from the same sequence.
  std::uint32_t nextId_ = 1;
};

}  // namespace bennu
