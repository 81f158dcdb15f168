// One statement's writes to one table, when they are too many to hold in memory or to put through
// the log. They are sorted on disk, and ingested with their index entries as files.
#pragma once

#include <span>

#include "base/common/external_sort.h"
#include "base/common/worker_pool.h"
#include "storage/table/catalog_version.h"
#include "storage/table/store_loader.h"
#include "storage/txn/table_commit.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

class BulkCommit {
 public:
  // The references must outlive it.
  BulkCommit(Storage& storage, MemoryBudget& budget, WorkerPool& pool,
             const Cancellation& cancellation);

  // Copies them. Of two Upserts to one key the later wins, a Replace takes the place of a Delete,
  // and two Replaces are a duplicate.
  void add(std::span<const PendingRow> rows);

  // As TableCommit, and then stores it all, durably, or throws and stores none. The caller holds
  // the table's gate alone. Returns how many rows it has left out for their ROW_TS.
  std::int64_t commit(const CatalogVersion& version, const Table& table,
                      const CommitOptions& options);

 private:
  class PartCommit;

  Storage& storage_;
  WorkerPool& pool_;
  ExternalSort::Resources resources_;
  ExternalSort rows_;
  ExternalSort::Writer writer_;
  std::string record_;
  std::uint64_t added_ = 0;
};

}  // namespace bennu
