#pragma once

// Reads the catalog from the metadata column family, and writes changes back to it.

#include "storage/catalog/catalog.h"
#include "storage/kv/column_family.h"
#include "storage/kv/write_batch.h"

namespace bennu {

struct StoredCatalog {
  Catalog catalog;
  std::uint32_t nextId = 1;  // This is above every table id and store id that was ever assigned.
};

// Binds the stored expressions of a table that has just been decoded. It is a callback because the
// binder is in a higher layer.
using StoredExpressionBinder = void (*)(const Catalog& catalog, Table& table);

[[nodiscard]] StoredCatalog loadCatalog(const ColumnFamily& metadata,
                                        StoredExpressionBinder bindExpressions);

// Adds to `batch` the writes that turn the stored form of `before` into the stored form of `after`.
// `time` is the time of the change.
void saveCatalogChanges(const Catalog& before, const StoredCatalog& after, std::int64_t time,
                        const ColumnFamily& metadata, WriteBatch& batch);

// Returns the tables, and the views that `tenant` sees, as they were defined just before `time`.
// The tables use the stores of `now`. They have no indexes or segments, because those keep no
// history.
[[nodiscard]] Catalog catalogAsOf(const Catalog& now, std::int64_t time, const std::string& tenant,
                                  const ColumnFamily& metadata,
                                  StoredExpressionBinder bindExpressions);

}  // namespace bennu
