// Binds the defaults of columns, for the statements that write new rows.
#pragma once

#include <vector>

#include "sql/binder/sequence_calls.h"
#include "sql/binder/stored_row.h"

namespace bennu {

// Returns the default of a column, in the column's type. `sequenceCalls` may be null if the
// statement cannot call sequences here.
[[nodiscard]] ExprPtr bindDefault(BindContext& context, const Column& column,
                                  SequenceCalls* sequenceCalls);

// Returns whether a value is the word DEFAULT. It is not if the table has a column of that name.
[[nodiscard]] bool asksForDefault(const ast::Expression& value, const Table& table);

// Adds the defaults that must be written for the columns that `values` lacks. Returns those of the
// columns that are not in the key.
std::vector<ColumnId> addDefaults(BindContext& context, const ResolvedTable& resolved,
                                  ColumnValues& values, SequenceCalls& sequenceCalls);

// Throws GeneratedAlways if a statement may not give the column a value.
void requireAssignable(const Column& column, Position at);

}  // namespace bennu
