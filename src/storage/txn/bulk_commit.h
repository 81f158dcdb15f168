// Commits one statement's writes to one table, when they are too many to hold in memory or to put
// through the write-ahead log. The rows are sorted on disk, and are ingested as files together with
// their index entries.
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
  // The arguments must outlive this object.
  BulkCommit(Storage& storage, MemoryBudget& budget, WorkerPool& pool,
             const Cancellation& cancellation);

  // Copies the rows. When two rows have the same key, the later of two Upserts wins, a Replace
  // supersedes a Delete, and two Replaces are a duplicate key error.
  void add(std::span<const PendingRow> rows);

  // Checks the rows and derives their changes as TableCommit does. Then stores everything durably,
  // or throws and stores nothing. The caller holds the table lock exclusively. Returns the number
  // of rows that were skipped because their ROW_TS was stale.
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
