// Defines the defaults of columns, including those of identity columns.
#pragma once

#include <string>

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// Says how often a default has to be evaluated.
enum class DefaultKind : std::uint8_t { Constant, PerStatement, PerRow };

// Makes an expression the default of new rows. Rows that lack the column keep the value that they
// have.
DefaultKind setDefault(const CommandContext& context, Column& column,
                       const ast::Expression& written, const std::string& text);
void dropDefault(Column& column);

// Creates a sequence for a column of `table`, and makes its next value the column's default.
void addIdentity(const CommandContext& context, SchemaChange& change, const Table& table,
                 Column& column, const ast::Identity& identity, Position at);
// Drops the sequence and the default of an identity column. Does nothing to any other column.
void dropIdentity(SchemaChange& change, Column& column);
// Makes the sequences of a table's identity columns start again.
void restartIdentities(const CommandContext& context, SchemaChange& change, const Table& table);

}  // namespace bennu
