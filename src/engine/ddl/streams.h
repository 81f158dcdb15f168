// Keeps a change stream consistent with DDL on its source table.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Updates the change stream of `source`, if it has one, to match the table's current key columns.
void syncStreamColumns(SchemaChange& change, const Table& source);
// Drops the change stream of `source`, if it has one, and treats the views that read the stream as
// dropViewsOn() does. The caller must update or drop `source` itself.
void dropStreamOf(SchemaChange& change, const Table& source, bool cascades, Position at);

}  // namespace bennu
