// Relates the types of one column in the files of a folder.
#pragma once

#include <optional>

#include "base/types/data_type.h"

namespace bennu {

// Returns the narrowest type that takes the values of both types, or nullopt if they are of
// different kinds. Floating-point and exact numbers together give DOUBLE.
[[nodiscard]] std::optional<DataType> widerFieldType(const DataType& left, const DataType& right);

// Returns whether a cast between numbers or times, or arrays of them, may change a value.
[[nodiscard]] bool mayRound(const DataType& from, const DataType& to);

}  // namespace bennu
