#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "storage/table/catalog_manager.h"

namespace bennu {

// One DDL statement's change to the catalog. One runs at a time. No one sees any of it before
// publish(), and if that is never reached, nothing is left behind, even by a crash.
class SchemaChange {
 public:
  // It is dated `time`, or else now.
  explicit SchemaChange(CatalogManager& catalogManager, std::optional<std::int64_t> time = {});
  SchemaChange(const SchemaChange&) = delete;
  SchemaChange& operator=(const SchemaChange&) = delete;
  ~SchemaChange();

  // The edition as changed so far.
  [[nodiscard]] CatalogVersionPtr draft() const { return draft_; }
  [[nodiscard]] Catalog& catalog() { return draft_->catalog; }
  [[nodiscard]] std::int64_t time() const { return time_; }

  [[nodiscard]] TableId newTableId();
  // An empty store for `table` or one of its indexes.
  [[nodiscard]] StoreId newStore(const Table& table);

  // Waits for the table's commits in progress, and keeps out new ones until this change ends.
  // Required before a change to a published table.
  void lockTable(const Table& table);

  // Stamps the table as changed now, and puts it in the draft.
  TablePtr put(Table table);
  // The same for a table or view that is new, or has changed in a way that its readers see. Reads
  // of an earlier time keep its earlier form.
  TablePtr define(Table table);

  // For changes to stores that are made with it.
  [[nodiscard]] WriteBatch& batch() { return batch_; }
  // Takes files out of a table's store. They are deleted after their last reader.
  void removeFiles(Store& store, std::span<const FileRecord> records);

  // Makes the change durable and visible, and drops the stores that are no longer named. The next
  // change may then begin.
  void publish();
  // The same, in one step with `rows`.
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
