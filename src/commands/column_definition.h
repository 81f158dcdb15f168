#pragma once

#include "commands/definitions.h"

namespace bennu {

// The column of `table` that a definition would clash with, or null.
[[nodiscard]] const Column* findClash(const Table& table, const ast::ColumnDefinition& definition,
                                      bool isKey);

// Appends a column to `table`, and to its layout unless it is a key column. Those are placed by
// appendKeyColumn(), as a key may list them in any order.
Column& addColumn(const DefinitionContext& context, Table& table,
                  const ast::ColumnDefinition& definition, bool isKey);

void appendKeyColumn(RowLayout& layout, const Column& column, bool isDescending, Position at);

}  // namespace bennu
