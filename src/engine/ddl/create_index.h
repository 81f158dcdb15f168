#pragma once

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// Adds a BUILDING index with an empty store to `table`, which is a copy. `named` is the table or
// view that the index is on. The index's name must be free.
Index& defineIndex(const CommandContext& context, SchemaChange& change, const TablePtr& named,
                   Table& table, const ast::CreateIndex& create);

}  // namespace bennu
