// What DDL owes to change streams.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Gives the stream of a table, if it has one, the key columns that the table has now.
void followSource(SchemaChange& change, const Table& source);
// With the views that read it, as for dropViewsOn(). Its source is left to the caller.
void dropStreamOf(SchemaChange& change, const Table& source, bool cascades, Position at);

}  // namespace bennu
