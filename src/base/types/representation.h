// Equal numbers are not always the same value: 1.0 and 1 have different text, and so do 0.0 and
// -0.0. Code that lets one value stand for all of its equals must also keep its representation.
#pragma once

#include <cstdint>

#include "base/types/data_type.h"
#include "base/types/value.h"
#include "base/types/vector.h"

namespace bennu {

[[nodiscard]] inline bool hasSeveralRepresentations(const DataType& type) {
  return type.isFloating() || (type.id == TypeId::Decimal && type.scale == DataType::freeScale);
}

// Returns a number that tells a value from its equals: the scale of a DECIMAL, or the sign of a
// floating-point zero. The value must not be NULL.
[[nodiscard]] std::int64_t representationOf(const Vector& values, std::size_t row);
// Returns the equal of `value` that has the given representation.
[[nodiscard]] Value withRepresentation(const Value& value, const DataType& type,
                                       std::int64_t representation);

}  // namespace bennu
