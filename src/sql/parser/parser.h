// The entry points of the SQL parser, and the rules for folding and quoting names.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "sql/parser/ast.h"

namespace bennu {

// Parses one statement, which may end with a semicolon. Throws Syntax with the position of the
// error and what was expected there. Any number of threads may call this at once.
[[nodiscard]] ast::Statement parseStatement(std::string_view sql);
// Parses an expression that was stored as text. Errors are thrown as by parseStatement().
[[nodiscard]] ast::Expression parseExpression(std::string_view sql);

// Folds a name that was given outside SQL in the way that SQL does: to upper case, unless the name
// is in double quotes, which are then removed.
[[nodiscard]] std::string foldName(std::string_view spelling);

// Returns whether an upper-case word can be a name only in double quotes.
[[nodiscard]] bool isReservedWord(std::string_view word);

// Formats a name for SQL text, with double quotes if it needs them to parse back unchanged.
[[nodiscard]] std::string formatName(std::string_view name);

// Returns the text of an expression with each column name replaced by what `format` returns for it.
[[nodiscard]] std::string renameColumnsIn(
    std::string_view expression, const std::function<std::string(const ast::ColumnName&)>& spell);

}  // namespace bennu
