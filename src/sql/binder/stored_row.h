// Converts the values that a statement assigns to visible columns into values for stored columns.
#pragma once

#include <map>

#include "sql/binder/resolved_table.h"
#include "sql/binder/table_scope.h"

namespace bennu {

// Values by column id. Each value has already been converted to the type of its column.
using ColumnValues = std::map<ColumnId, ExprPtr>;

// Returns the stored values for an UPSERT or INSERT, and adds what the statement leaves out: the
// rest of the key, the constants of the tenant and the views, and the current time for a
// ROW_TIMESTAMP or ROW_TS column.
[[nodiscard]] ColumnValues storedRowOf(BindContext& context, const ResolvedTable& resolved,
                                       ColumnValues values, Position at);
// Returns the stored values for assignments to an existing row. Here and in storedRowOf(), a value
// that contradicts a view throws ContradictsView when it is evaluated.
[[nodiscard]] ColumnValues storedChangeOf(BindContext& context, const ResolvedTable& resolved,
                                          ColumnValues values, Position at);

// Works like storedChangeOf(), for an UPDATE of the rows of `table`. It advances the ROW_TS, and if
// a key column is assigned, the result has every key column.
[[nodiscard]] ColumnValues storedUpdateOf(BindContext& context, const TableScope& table,
                                          ColumnValues values, Position at);

// Returns the time of the statement, cast to the type of the column.
[[nodiscard]] ExprPtr currentTimeFor(BindContext& context, const Column& column);

}  // namespace bennu
