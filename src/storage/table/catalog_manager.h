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
class TableDirectory {
 public:
  // Loads the catalog and all guideposts, and drops the stores and files that unfinished work left
  // behind.
  TableDirectory(Storage& storage, FormulaBinder bindFormulas, std::size_t chunkRows);
  TableDirectory(const TableDirectory&) = delete;
  TableDirectory& operator=(const TableDirectory&) = delete;
  ~TableDirectory();

  [[nodiscard]] Storage& storage() const { return storage_; }
  [[nodiscard]] FileKeeper& files() { return files_; }
  [[nodiscard]] FormulaBinder formulaBinder() const { return bindFormulas_; }
  [[nodiscard]] Sequences& sequences() { return sequences_; }
  [[nodiscard]] ForeignStores& foreignStores() { return foreignStores_; }

  [[nodiscard]] EditionPtr current() const;
  // A snapshot, and the edition that was current when it was taken.
  [[nodiscard]] std::pair<EditionPtr, SnapshotPtr> pin() const;
  // The same, but the snapshot's catalog is never newer than the edition. It waits for DDL to
  // publish.
  [[nodiscard]] std::pair<EditionPtr, SnapshotPtr> pinBetweenChanges();
  // As `tenant` saw it just before `time`.
  [[nodiscard]] Catalog catalogAsOf(const Catalog& now, std::int64_t time,
                                    const std::string& tenant) const;

  // Reads a store to place its guideposts `width` bytes apart, and stores and publishes them.
  void collectGuideposts(const Edition& edition, const RowLayout& layout, std::uint64_t width,
                         const Cancellation& cancellation);
  void storeGuideposts(const Edition& edition, const RowLayout& layout, Guideposts guideposts);

 private:
  friend class SchemaChange;

  void openStore(Edition& edition, const Table& table, const RowLayout& layout, FamilyPtr family,
                 FamilyPtr segments);
  void publish(EditionPtr edition, WriteBatch& changes, Ingestion& rows);

  Storage& storage_;
  FormulaBinder bindFormulas_;
  FileKeeper files_;
  Sequences sequences_;
  ForeignStores foreignStores_;
  std::mutex changeMutex_;   // Held throughout a SchemaChange.
  std::mutex recordsMutex_;  // Keeps guideposts from being stored after their store is dropped.
  mutable std::mutex currentMutex_;
  EditionPtr current_;
  std::uint32_t nextId_ = 1;
};

}  // namespace bennu
