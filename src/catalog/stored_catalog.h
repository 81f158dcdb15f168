// The records of the metadata family.
#pragma once

#include <cstdint>
#include <string>

#include "catalog/catalog.h"
#include "storage/write_batch.h"

namespace bennu {

struct StoredCatalog {
  Catalog catalog;
  std::uint32_t nextId = 1;  // Above the id of every table and store that there has ever been.
};

// Binds the formulas of a table that has been read, which takes a layer above this one.
using FormulaBinder = void (*)(Table& table);

[[nodiscard]] StoredCatalog loadCatalog(const Family& metadata, FormulaBinder bindFormulas);

// Adds to `batch` what turns the stored form of `before` into that of `after`.
void saveCatalogChanges(const Catalog& before, const Catalog& after, std::uint32_t nextId,
                        const Family& metadata, WriteBatch& batch);

[[nodiscard]] std::string guidepostsKey(StoreId store);

}  // namespace bennu
