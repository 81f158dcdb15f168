#pragma once

#include <string>
#include <string_view>

#include "parser/ast.h"

namespace bennu {

// Parses one whole statement, which may end with a semicolon. A syntax error is 601, with its
// position and what was expected there. Any number of threads may call this at once.
[[nodiscard]] ast::Statement parseStatement(std::string_view sql);
// The same for an expression that was stored as text.
[[nodiscard]] ast::Expression parseExpression(std::string_view sql);

// A name given outside SQL, folded as SQL would: to upper case, unless it is in double quotes.
[[nodiscard]] std::string foldName(std::string_view spelling);

}  // namespace bennu
