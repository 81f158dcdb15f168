// PostgreSQL's binary form of each type, which the protocol and COPY use.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/types/postgres_text.h"

namespace bennu::postgres {

// Throws unless the bytes are UTF-8 with no zero byte, as all of PostgreSQL's text is.
void requireText(std::string_view bytes);

// Reads a value of `type` in either form, with the same contract as parseText(). Text must be
// UTF-8.
[[nodiscard]] Value parseField(std::string_view bytes, const DataType& type, bool isBinary,
                               const Style& style);

// Appends the length of a value in four bytes, and then the value. A NULL has the length -1.
void appendField(std::string& out, const Vector& values, std::size_t row, const DataType& type,
                 bool isBinary, const Style& style);

}  // namespace bennu::postgres
