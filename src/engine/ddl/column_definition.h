#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Returns the primary key that a statement declares, inline or as a constraint. The key has no
// columns if none is declared. Throws SecondPrimaryKey if there are several.
[[nodiscard]] ast::PrimaryKey declaredKey(std::span<const ast::ColumnDefinition> columns,
                                          std::vector<ast::PrimaryKey> keys);
// Returns the index in `definitions` of each key column, in key order.
[[nodiscard]] std::vector<std::size_t> findKeyColumns(
    const ast::PrimaryKey& key, std::span<const ast::ColumnDefinition> definitions);
// Defines a new table's columns and key. If `key` has no columns, the key is a hidden row id.
void defineColumns(const CommandContext& context, Table& table,
                   std::span<const ast::ColumnDefinition> definitions, const ast::PrimaryKey& key);

// Appends a hidden row id to a new table's key.
void addRowId(Table& table);

// Appends a column to `table`, and to its layout unless it is a key column. The caller adds key
// columns to the layout with appendKeyColumn(), because a key may list them in any order.
Column& addColumn(const CommandContext& context, Table& table,
                  const ast::ColumnDefinition& definition, bool isKey);

// Throws NotSupported if a column of `owner`, such as "a view", has constraints or an identity.
void requireNoConstraints(const ast::ColumnDefinition& definition, std::string_view owner);

void appendKeyColumn(RowLayout& layout, const Column& column, bool isDescending, Position at);
// Appends a column to the key of a table that may have rows, and to the keys of its indexes.
// Requires that the column is nullable.
void extendKey(Table& table, const Column& column, bool isDescending, Position at);

// Throws if `column` is a key column or the last remaining column. For a view, `table` is the table
// as the view exposes it.
void requireDroppable(const Table& table, const Column& column, Position at);

}  // namespace bennu
