// Binds the expressions of indexes: their keys and their conditions.
#pragma once

#include <string>

#include "parser/ast.h"
#include "schema/table.h"

namespace bennu {

// Each throws 520 for an aggregate, and 521 if the value can change while its row does not.
// `text` is the expression as it was written.
[[nodiscard]] Formula bindIndexKey(const Table& table, const ast::Expression& expression,
                                   std::string text);
[[nodiscard]] Formula bindIndexCondition(const Table& table, const ast::Expression& expression,
                                         std::string text);

// Binds, from their text, the formulas of a table that has been read from the catalog.
void bindStoredFormulas(Table& table);

}  // namespace bennu
