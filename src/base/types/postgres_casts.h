// The conversions that Phoenix lacks, or that differ in PostgreSQL.
#pragma once

#include "base/types/cast.h"

namespace bennu::postgres {

// Returns whether the cast is one of these conversions.
[[nodiscard]] bool isOwnConversion(const Cast& cast);

// Converts a value that is not NULL, apart from fitting it to the length and the range of its new
// type.
[[nodiscard]] Value convert(const Cast& cast, const Value& value);

// Returns whether PostgreSQL allows a cast between scalar types, beyond those within one family.
[[nodiscard]] bool allowsCast(const DataType& from, const DataType& to, CastMode mode);

}  // namespace bennu::postgres
