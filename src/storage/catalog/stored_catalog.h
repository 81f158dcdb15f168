#pragma once

// Reads the catalog from the metadata key space, and writes changes back to it.

#include "storage/catalog/catalog.h"
#include "storage/kv/key_space.h"
#include "storage/kv/write_batch.h"

namespace bennu {

struct StoredCatalog {
  Catalog catalog;
  std::uint32_t nextId = 1;  // This is above every table id and store id that was ever assigned.
};

// Binds the stored expressions of a table that has just been decoded. It is a callback because the
// binder is in a higher layer.
using StoredExpressionBinder = void (*)(const Catalog& catalog, Table& table);

[[nodiscard]] StoredCatalog loadCatalog(const KeySpace& metadata,
                                        StoredExpressionBinder bindExpressions);

// Lists the objects that DDL has added, changed or removed. A Catalog lists its own changed views
// and sequences.
struct ChangedObjects {
  PersistentMap<TableId, bool> tables;
  PersistentMap<std::string, bool> schemas;
  PersistentMap<std::string, bool> functions;
  PersistentMap<std::string, bool> details;
};

// Adds to `batch` the writes that turn the stored form of `before` into the stored form of `after`,
// apart from sequences. `time` is the time of the change.
void saveCatalogChanges(const Catalog& before, const Catalog& after, const ChangedObjects& changed,
                        std::int64_t time, const KeySpace& metadata, WriteBatch& batch);

// Returns the tables, and the views that `tenant` sees, as they were defined just before `time`.
// The tables use the stores of `now`. They have no indexes or segments, because those keep no
// history.
[[nodiscard]] Catalog catalogAsOf(const Catalog& now, std::int64_t time, const std::string& tenant,
                                  const KeySpace& metadata, StoredExpressionBinder bindExpressions);

// Adds to `batch` the removal of the definitions that ended before `time`, of the tables that `now`
// lacks and the views that shared their rows. They serve only to tell a reader of the past that
// those rows are gone.
void forgetDroppedTables(const Catalog& now, std::int64_t time, const KeySpace& metadata,
                         WriteBatch& batch);

}  // namespace bennu
