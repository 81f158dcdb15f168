#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "sql/parser/ast.h"

namespace bennu {

// Parses one whole statement, which may end with a semicolon. A syntax error is 601, with its
// position and what was expected there. Any number of threads may call this at once.
[[nodiscard]] ast::Statement parseStatement(std::string_view sql);
// The same for an expression that was stored as text.
[[nodiscard]] ast::Expression parseExpression(std::string_view sql);

// A name given outside SQL, folded as SQL would: to upper case, unless it is in double quotes.
[[nodiscard]] std::string foldName(std::string_view spelling);

// Whether an upper-case word is a name only in quotes.
[[nodiscard]] bool isReservedWord(std::string_view word);

// As SQL must spell a name for it to read back the same.
[[nodiscard]] std::string formatName(std::string_view name);

// An expression's text, with what `spell` gives in place of each column's name.
[[nodiscard]] std::string renameColumnsIn(
    std::string_view expression, const std::function<std::string(const ast::ColumnName&)>& spell);

}  // namespace bennu
