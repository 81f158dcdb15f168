#pragma once

#include <bennu/statement.h>

#include "interfaces/server/types.h"

namespace bennu::server {

using BindValue = std::variant<Array::Element, Array>;

// Decodes a parameter value. Throws a ClientError if the bytes are not a valid value of `type`. In
// the text format, a value of an unknown type is read as a string.
[[nodiscard]] BindValue readValue(std::string_view bytes, Oid type, bool isBinary);

// Decodes array text such as {a,"b",NULL}, whose elements have `type`. Throws as readValue() does.
[[nodiscard]] Array readTextArray(std::string_view text, Oid type);

// Returns an arbitrary value of `type`, for describing a statement before its parameters have
// values.
[[nodiscard]] BindValue sampleOf(Oid type);

void bindValue(PreparedStatement& statement, int index, const BindValue& value);

}  // namespace bennu::server
