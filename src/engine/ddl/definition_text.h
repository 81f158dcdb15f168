#pragma once

#include <string>

#include "storage/catalog/listing.h"

namespace bennu {

// Returns the column's name as SQL, qualified with its family unless that is the default family.
[[nodiscard]] std::string formatColumn(const Table& table, const Column& column);

// Returns the CREATE statement that would recreate a table, view, index or change stream.
[[nodiscard]] std::string definitionText(const Catalog& catalog, const Relation& relation);

// Returns the name as SQL that parses back to the same name.
[[nodiscard]] std::string sqlName(const QualifiedName& name);

}  // namespace bennu
