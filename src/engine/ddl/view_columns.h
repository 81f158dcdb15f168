// The columns that a view adds to the table whose rows it shares.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Adds a column to `view`, and changes the underlying table in the draft so that it can store the
// column's values.
void addViewColumn(const CommandContext& context, SchemaChange& change, Table& view,
                   const ast::ColumnDefinition& definition);

// Views share the hidden key columns of their table. This throws ChangeNotAllowed if `view` shares
// one with a view that could have the same rows, because each would show the other's values as its
// own.
void requireSeparateKeys(const CommandContext& context, const Catalog& catalog, const Table& view,
                         Position at);

// Lets a table's rows store dynamic columns, which are columns that a view or a statement declares
// and the table lacks. Does nothing if they already can.
void enableDynamicColumns(SchemaChange& change, TableId table);

// Enables dynamic columns for a write. The change commits by itself, so that it keeps no other
// writer waiting, unless the table is temporary or the transaction has altered it.
void enableDynamicColumns(Session& session, TableId table);

}  // namespace bennu
