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

// The tables of one open database: holds the current edition. Thread-safe.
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
  // A snapshot, and the edition that was current when it was taken.
  [[nodiscard]] std::pair<CatalogVersionPtr, SnapshotPtr> pin() const;
  // The same, but the snapshot's catalog is never newer than the edition. It waits for DDL to
  // publish.
  [[nodiscard]] std::pair<CatalogVersionPtr, SnapshotPtr> pinBetweenChanges();
  [[nodiscard]] TablePtr latestTable(TableId id) const override;
  [[nodiscard]] std::pair<TablePtr, SnapshotPtr> pinTable(TableId id) const override;
  // As `tenant` saw it just before `time`.
  [[nodiscard]] Catalog catalogAsOf(const Catalog& now, std::int64_t time,
                                    const std::string& tenant) const;

  // Reads a store to place its guideposts `width` bytes apart, and stores and publishes them.
  void collectGuideposts(const CatalogVersion& version, const RowLayout& layout,
                         std::uint64_t width, const Cancellation& cancellation);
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
  std::mutex changeMutex_;   // Held throughout a SchemaChange.
  std::mutex recordsMutex_;  // Keeps guideposts from being stored after their store is dropped.
  mutable std::mutex currentMutex_;
  CatalogVersionPtr current_;
  std::uint32_t nextId_ = 1;
};

}  // namespace bennu
