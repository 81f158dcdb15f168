// The one way that values are shown: by getString, by CAST to text, by || and in messages.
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

// The value as a literal for a message or a plan. Long text is cut short.
[[nodiscard]] std::string describeValue(const Value& value, const DataType& type);

// SQL that gives the same value, where it is stored in a column of its type.
[[nodiscard]] std::string sqlLiteral(const Value& value, const DataType& type);

}  // namespace bennu
