// The conditions on two tables under which a foreign key between them can be kept.
#pragma once

#include <string>

#include "storage/catalog/catalog.h"

namespace bennu {

// Returns why the key cannot be kept, or an empty string if it can.
[[nodiscard]] std::string problemWith(const Table& child, const ForeignKey& key,
                                      const Table& parent);

// Throws ChangeNotAllowed if a foreign key of a table, or one that refers to it, cannot be kept.
// The table may have been dropped.
void requireValidForeignKeys(const Catalog& catalog, TableId table);

}  // namespace bennu
