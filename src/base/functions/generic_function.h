// Functions that take any type, or any number of arguments.
#pragma once

#include <functional>
#include <span>

#include "base/functions/scalar_function.h"
#include "base/types/value.h"

namespace bennu {

using RowBody = std::function<Value(std::span<const Value> arguments, TypeList types)>;

// A function that is computed one row at a time, NULLs included. `shown` is its signature in words.
[[nodiscard]] ScalarFunction rowByRow(ScalarInfo info, std::string shown, ParameterRule fit,
                                      RowBody body);

// The type that holds all of these, if one does.
[[nodiscard]] std::optional<DataType> widestOf(TypeList types);

// A ResultTypeRule.
[[nodiscard]] DataType typeOfFirst(TypeList types);

}  // namespace bennu
