#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "storage/table/catalog_manager.h"

namespace bennu {

// One DDL statement's change to the catalog. Only one change runs at a time. Nothing of it is
// visible before publish(). If publish() is never reached, nothing is left behind, even after a
// crash.
class SchemaChange {
 public:
  // The change is dated `time`, or the current time if none is given.
  explicit SchemaChange(CatalogManager& catalogManager, std::optional<std::int64_t> time = {});
  SchemaChange(const SchemaChange&) = delete;
  SchemaChange& operator=(const SchemaChange&) = delete;
  ~SchemaChange();

  // Returns the new catalog version, with the changes made so far.
  [[nodiscard]] CatalogVersionPtr draft() const { return draft_; }
  [[nodiscard]] Catalog& catalog() { return draft_->catalog; }
  [[nodiscard]] std::int64_t time() const { return time_; }

  [[nodiscard]] TableId newTableId();
  // Creates an empty store for `table` or for one of its indexes.
  [[nodiscard]] StoreId newStore(const Table& table);

  // Takes the table lock exclusively: waits for the table's commits in progress, and blocks new
  // ones until this change ends. This is required before a published table is changed.
  void lockTable(const Table& table);

  // Sets the table's last DDL time to now, and puts the table in the draft.
  TablePtr put(Table table);
  // Works like put(), for a table or view that is new or has changed in a way that its readers can
  // see. Reads as of an earlier time still use the earlier definition.
  TablePtr define(Table table);

  // Returns the batch for writes to stores that must be atomic with this change.
  [[nodiscard]] WriteBatch& batch() { return batch_; }
  // Removes files from a table's store. The files are deleted once their last reader has finished.
  void removeFiles(Store& store, std::span<const FileRecord> records);

  // Makes the change durable and visible, and drops the stores that the catalog no longer names.
  // The next change may then begin.
  void publish();
  // Works like publish(), and ingests `rows` in the same atomic step.
  void publish(Ingestion& rows);

 private:
  void dropStore(Store& store) noexcept;

  CatalogManager& catalogManager_;
  std::unique_lock<std::mutex> oneAtATime_;
  CatalogVersionPtr before_;
  std::shared_ptr<CatalogVersion> draft_;
  std::int64_t time_;
  std::vector<std::unique_lock<TableLock>> tableLocks_;
  std::vector<std::shared_ptr<Store>> unpublished_;
  WriteBatch batch_;
  std::vector<std::pair<Store*, std::vector<FileRecord>>> removedFiles_;
};

}  // namespace bennu
