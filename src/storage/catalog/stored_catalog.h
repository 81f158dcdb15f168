#pragma once

// Reads the catalog from the metadata family, and writes its changes there.

#include "storage/catalog/catalog.h"
#include "storage/kv/column_family.h"
#include "storage/kv/write_batch.h"

namespace bennu {

struct StoredCatalog {
  Catalog catalog;
  std::uint32_t nextId = 1;  // Above the id of every table and store that there has ever been.
};

// Binds the formulas of a table that has been read, which takes a layer above this one.
using StoredExpressionBinder = void (*)(const Catalog& catalog, Table& table);

[[nodiscard]] StoredCatalog loadCatalog(const ColumnFamily& metadata,
                                        StoredExpressionBinder bindExpressions);

// Adds to `batch` what turns the stored form of `before` into that of `after`, at `time`.
void saveCatalogChanges(const Catalog& before, const StoredCatalog& after, std::int64_t time,
                        const ColumnFamily& metadata, WriteBatch& batch);

// The tables, and the views that `tenant` sees, as they were just before `time`. The tables have
// the stores of `now`, and neither indexes nor segments, as those keep no history.
[[nodiscard]] Catalog catalogAsOf(const Catalog& now, std::int64_t time, const std::string& tenant,
                                  const ColumnFamily& metadata,
                                  StoredExpressionBinder bindExpressions);

}  // namespace bennu
