#pragma once

#include <bennu/statement.h>

#include "interfaces/server/types.h"

namespace bennu::server {

using BindValue = std::variant<Array::Element, Array>;

// Throws a ClientError for bytes that are no value of the type. A type that it does not know is
// read as text.
[[nodiscard]] BindValue readValue(std::string_view bytes, Oid type, bool isBinary);

// From {a,"b",NULL}, with elements of `type`. It throws in the same way.
[[nodiscard]] Array readTextArray(std::string_view text, Oid type);

// Some value of the type, for a statement that is described before it has its own.
[[nodiscard]] BindValue sampleOf(Oid type);

void bindValue(PreparedStatement& statement, int index, const BindValue& value);

}  // namespace bennu::server
