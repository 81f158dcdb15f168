// Turns the values that a statement gives to the columns that it sees into those that are stored.
#pragma once

#include <map>

#include "sql/binder/resolved_table.h"

namespace bennu {

// By the id of their column. Each fits it.
using ColumnValues = std::map<ColumnId, ExprPtr>;

// Adds what an UPSERT or INSERT leaves out: the rest of the key, the constants of the tenant and
// the views, and the current time for a ROW_TIMESTAMP or a ROW_TS.
[[nodiscard]] ColumnValues storedRowOf(BindContext& context, const ResolvedTable& resolved,
                                       ColumnValues values, Position at);
// For the assignments to a row that is there. With either, a value that contradicts a view is 1046.
[[nodiscard]] ColumnValues storedChangeOf(BindContext& context, const ResolvedTable& resolved,
                                          ColumnValues values, Position at);

// The time of the statement, as a value of the column.
[[nodiscard]] ExprPtr currentTimeFor(BindContext& context, const Column& column);

}  // namespace bennu
