// Builds expressions that read and write stored columns. In these expressions, the slot id of a
// column is its column id.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/expr/expr.h"
#include "sql/parser/ast.h"
#include "storage/catalog/catalog.h"

namespace bennu {

[[nodiscard]] ExprPtr readStored(const Column& column);
// Reads a column whose values are stored in the column `host`.
[[nodiscard]] ExprPtr readStored(const Column& column, ColumnId host);
// Returns the ids of the stored columns that the expressions read, in ascending order.
[[nodiscard]] std::vector<ColumnId> storedColumnsOf(std::span<const ExprPtr> expressions);

// Reads a dynamic column from the row's dynamic columns field.
[[nodiscard]] ExprPtr readDynamicColumn(const Column& column);
// Returns an expression that packs the values of dynamic columns into a dynamic columns field.
[[nodiscard]] ExprPtr packDynamicValues(std::vector<std::pair<const Column*, ExprPtr>> values);

// Returns an expression that formats a row of a change stream as JSON.
[[nodiscard]] ExprPtr readChange(const Catalog& catalog, const Table& stream, ChangeImages images);
// Parses a list of the names PRE, CHANGE and POST. An empty list means CHANGE.
[[nodiscard]] ChangeImages changeImagesNamed(std::span<const ast::Name> names);

}  // namespace bennu
