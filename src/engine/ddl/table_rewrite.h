// Gives a table new stores, either empty or with a converted copy of its rows.
#pragma once

#include <map>

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// Gives `table`, which is a copy, and its indexes and history new and empty stores.
void renewStores(SchemaChange& change, Table& table);

// Completes and applies a change whose new definition `table` encodes rows differently. The rows
// are copied as bindRewrite() says, and become uncommitted writes of the transaction.
// `endsStatement` says that the statement reads nothing afterwards.
void rewriteTable(const CommandContext& context, SchemaChange& change, Table table,
                  const std::map<ColumnId, const ast::Expression*>& conversions, bool endsStatement,
                  Position at);

}  // namespace bennu
