// Expressions that read and write what is stored. A column is read from the slot that is its id.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/expr/expr.h"
#include "sql/parser/ast.h"
#include "storage/catalog/catalog.h"

namespace bennu {

[[nodiscard]] ExprPtr readStored(const Column& column);
// For one whose values another holds.
[[nodiscard]] ExprPtr readStored(const Column& column, ColumnId host);
// In ascending order.
[[nodiscard]] std::vector<ColumnId> storedColumnsOf(std::span<const ExprPtr> expressions);

// For a column that lodges among the extras.
[[nodiscard]] ExprPtr readDynamicColumn(const Column& column);
// The extras that hold these values of such columns.
[[nodiscard]] ExprPtr packDynamicValues(std::vector<std::pair<const Column*, ExprPtr>> values);

// The JSON of a row of a change stream.
[[nodiscard]] ExprPtr readChange(const Catalog& catalog, const Table& stream, ChangeImages images);
// From PRE, CHANGE and POST. None stands for CHANGE.
[[nodiscard]] ChangeImages changeImagesNamed(std::span<const ast::Name> names);

}  // namespace bennu
