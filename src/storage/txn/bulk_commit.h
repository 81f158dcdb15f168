#pragma once

#include <vector>

#include "storage/table/standalone_change.h"
#include "storage/table/store_loader.h"
#include "storage/txn/bulk_rows.h"
#include "storage/txn/table_commit.h"

// Commits writes that are too many to hold in memory or to put through the write-ahead log. The
// rows and their index entries are written to sorted files, which a StoreLoader ingests. The caller
// holds the tables' latches exclusively.
namespace bennu::bulk_commit {

// Returns the stores that a commit to the table writes to.
[[nodiscard]] std::vector<Store*> storesOf(const CatalogVersion& version, const Table& table);

// Checks one table's rows and derives their changes as TableCommit does, and gives everything to
// `loader`. Returns the number of rows that were skipped because their ROW_TS was stale.
std::int64_t load(const BuildResources& resources, const CatalogVersion& version,
                  const Table& table, const BulkRows& rows, const CommitOptions& options,
                  StoreLoader& loader, NewFiles& files);

}  // namespace bennu::bulk_commit
