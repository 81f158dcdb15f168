#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// The one key that a statement declares, inline or as a constraint. It may have no columns.
[[nodiscard]] ast::PrimaryKey declaredKey(std::span<const ast::ColumnDefinition> columns,
                                          std::vector<ast::PrimaryKey> keys);
// The index among the definitions of each column of the key.
[[nodiscard]] std::vector<std::size_t> findKeyColumns(
    const ast::PrimaryKey& key, std::span<const ast::ColumnDefinition> definitions);
// Gives a new table its columns and its key, which is a hidden row id if `key` has no columns.
void defineColumns(const CommandContext& context, Table& table,
                   std::span<const ast::ColumnDefinition> definitions, const ast::PrimaryKey& key);

// Ends a new table's key with a hidden row id.
void addRowId(Table& table);

// Appends a column to `table`, and to its layout unless it is a key column. Those are placed by
// appendKeyColumn(), as a key may list them in any order.
Column& addColumn(const CommandContext& context, Table& table,
                  const ast::ColumnDefinition& definition, bool isKey);

void appendKeyColumn(RowLayout& layout, const Column& column, bool isDescending, Position at);
// The same for a table that may have rows, and for its indexes. Requires that the column is
// nullable.
void extendKey(Table& table, const Column& column, bool isDescending, Position at);

// Throws unless a table or view, as it is seen, can lose the column.
void requireDroppable(const Table& table, const Column& column, Position at);

}  // namespace bennu
