// Formats the names of tables and columns as SQL that parses back to the same names.
#pragma once

#include <string>

#include "base/schema/table.h"

namespace bennu {

[[nodiscard]] std::string sqlName(const QualifiedName& name, Dialect dialect = Dialect::Phoenix);

// The name is qualified with the column's family, unless that is the default family.
[[nodiscard]] std::string formatColumn(const Table& table, const Column& column,
                                       Dialect dialect = Dialect::Phoenix);

}  // namespace bennu
