#pragma once

#include <string>

#include "sql/parser/ast.h"

namespace bennu::parsing {

// Returns the label that PostgreSQL gives an item of a select list that has no alias, as a stored
// name.
[[nodiscard]] std::string postgresLabelOf(const ast::Expression& expression);

}  // namespace bennu::parsing
