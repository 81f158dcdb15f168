#pragma once

#include <string>

#include "base/types/postgres_text.h"

namespace bennu::postgres {

// Returns any value as compact JSON. A type that JSON lacks is a string of PostgreSQL's text.
[[nodiscard]] std::string jsonOf(const Value& value, const DataType& type, const Style& style);

}  // namespace bennu::postgres
