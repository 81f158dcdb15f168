#pragma once

#include <string>

#include "storage/catalog/listing.h"

namespace bennu {

// With its family, unless that is the default.
[[nodiscard]] std::string formatColumn(const Table& table, const Column& column);

// The CREATE statement that makes the same table, view, index or change stream again.
[[nodiscard]] std::string definitionText(const Catalog& catalog, const Relation& relation);

// As SQL that reads back the same.
[[nodiscard]] std::string sqlName(const QualifiedName& name);

}  // namespace bennu
