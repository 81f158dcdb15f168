// Converts the text of literals and type declarations to values and types.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/common/error.h"
#include "base/types/value.h"
#include "sql/parser/syntax.h"

namespace bennu::parsing {

// Returns the text of a STRING token, with its quotes removed and its escapes decoded.
[[nodiscard]] std::string unquoteString(std::string_view token, Syntax syntax);

[[nodiscard]] TypedValue stringLiteral(std::string_view token, Syntax syntax);

// Parses a number, which may start with a minus sign. An integer gets the narrowest of INTEGER,
// BIGINT and DECIMAL that holds it. A number with a fraction is a DECIMAL, and a number with an
// exponent or a trailing point is a DOUBLE in Phoenix's dialect.
[[nodiscard]] TypedValue numberLiteral(std::string_view digits, Dialect dialect, Position at);

// Parses the digits of x'...' or b'...'. `base` is 'x' or 'b', in either case.
[[nodiscard]] TypedValue binaryLiteral(char base, std::string digits, Position at);

// Parses a date or time literal of Phoenix's dialect, such as DATE '...'.
[[nodiscard]] TypedValue typedLiteral(const DataType& type, std::string_view text, Position at);

// Returns the type that `name(length, scale)` declares. Throws if the name is unknown or the sizes
// do not suit the type.
[[nodiscard]] DataType declaredType(std::string_view name, std::optional<std::string> length,
                                    std::optional<std::string> scale, Dialect dialect, Position at);

}  // namespace bennu::parsing
