#pragma once

#include <string>

#include "storage/catalog/listing.h"
#include "storage/catalog/sequences.h"

namespace bennu {

// Returns the CREATE statement that would recreate a table, view, index or change stream.
[[nodiscard]] std::string definitionText(const Catalog& catalog, Sequences& sequences,
                                         const Relation& relation, Dialect dialect);

}  // namespace bennu
