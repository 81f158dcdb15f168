// The entry points of the SQL parser, and the rules for folding and quoting names.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <bennu/script.h>
#include "sql/parser/ast.h"
#include "sql/parser/syntax.h"

namespace bennu {

// Parses one statement, which may end with a semicolon. Throws Syntax with the position of the
// error and what was expected there. Any number of threads may call this at once.
[[nodiscard]] ast::Statement parseStatement(std::string_view sql, Syntax syntax);

// Works like the public splitScript().
[[nodiscard]] std::vector<ScriptStatement> splitStatements(std::string_view script, Syntax syntax);
// Parses an expression that was stored as text. Errors are thrown as by parseStatement().
[[nodiscard]] ast::Expression parseExpression(std::string_view sql, Dialect dialect);

// Parses the name of a type, as it is written in a cast.
[[nodiscard]] DataType parseType(std::string_view sql, Dialect dialect);

// Folds a name that was given outside SQL in the way that SQL does: to upper case, unless the name
// is in double quotes, which are then removed.
[[nodiscard]] std::string foldName(std::string_view spelling, Dialect dialect = Dialect::Phoenix);

// Returns whether an upper-case word can be a name only in double quotes.
[[nodiscard]] bool isReservedWord(std::string_view word);

// Formats a name for SQL text, with double quotes if it needs them to parse back unchanged.
[[nodiscard]] std::string formatName(std::string_view name, Dialect dialect = Dialect::Phoenix);

// Returns the text of an expression with each column name replaced by what `spell` returns for it,
// unless that is empty.
[[nodiscard]] std::string renameColumnsIn(
    std::string_view expression, Dialect dialect,
    const std::function<std::string(const ast::ColumnName&)>& spell);

// Returns the text of a query with what `qualifierOf` returns put before each table that has no
// schema.
[[nodiscard]] std::string qualifyTablesIn(
    std::string_view query, Dialect dialect,
    const std::function<std::string(const ast::TableName&)>& qualifierOf);

}  // namespace bennu
