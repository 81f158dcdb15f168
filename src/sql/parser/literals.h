// The values of literals and types, from their text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/common/error.h"
#include "base/types/value.h"

namespace bennu::parsing {

// The text of a STRING token, without its quotes and escapes.
[[nodiscard]] std::string unquoteString(std::string_view token);

// `digits` may start with a minus. The type is the narrowest of INTEGER, BIGINT and DECIMAL that
// holds a whole number, DECIMAL with a point, and DOUBLE with an exponent or a bare point.
[[nodiscard]] TypedValue numberLiteral(std::string_view digits, Position at);

// `base` is 'x' or 'b', in either case.
[[nodiscard]] TypedValue binaryLiteral(char base, std::string digits, Position at);

// DATE '...' and its like.
[[nodiscard]] TypedValue typedLiteral(std::string_view typeName, std::string_view text,
                                      Position at);

[[nodiscard]] DataType declaredType(std::string_view name, std::optional<std::string> length,
                                    std::optional<std::string> scale, Position at);

}  // namespace bennu::parsing
