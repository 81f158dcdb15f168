// The columns that a view adds to the rows that it shares.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Appends an own column to `view`, and makes room for it in the draft's table.
void addViewColumn(const CommandContext& context, SchemaChange& change, Table& view,
                   const ast::ColumnDefinition& definition);

// Lets the rows of a table hold columns that it does not have, if they cannot yet.
void enableDynamicColumns(SchemaChange& change, TableId table);

// The same, as a change of its own.
void enableDynamicColumns(Session& session, TableId table);

}  // namespace bennu
