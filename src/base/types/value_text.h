// Formats values as text. getString, CAST to text, || and error messages all use these functions.
#pragma once

#include <string>
#include <string_view>

#include "base/types/value.h"

namespace bennu {

[[nodiscard]] std::string toText(std::int64_t value, const DataType& type);
[[nodiscard]] std::string toText(double value, const DataType& type);
[[nodiscard]] std::string toText(const Decimal& value, const DataType& type);
[[nodiscard]] std::string toText(const Timestamp& value, const DataType& type);
[[nodiscard]] std::string toText(std::string_view value, const DataType& type);
[[nodiscard]] std::string toText(const Value& value, const DataType& type);

// Formats the value as a literal for an error message or a plan. Long text is truncated.
[[nodiscard]] std::string describeValue(const Value& value, const DataType& type);

// Returns an SQL expression that reproduces the value when it is stored in a column of `type`.
[[nodiscard]] std::string sqlLiteral(const Value& value, const DataType& type);

}  // namespace bennu
