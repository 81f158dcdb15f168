// Helpers for functions that take arguments of any type, or any number of arguments.
#pragma once

#include <functional>
#include <span>

#include "base/functions/scalar_function.h"
#include "base/types/value.h"

namespace bennu {

using RowBody = std::function<Value(std::span<const Value> arguments, TypeList types)>;

// Makes a function that calls `body` once per row, even for NULL arguments. `parameterText`
// describes its parameters for users.
[[nodiscard]] ScalarFunction rowByRow(ScalarInfo info, std::string parameterText, ParameterRule fit,
                                      RowBody body);

// Returns the common type of all of `types`, or nullopt if there is none.
[[nodiscard]] std::optional<DataType> widestOf(TypeList types);

// A ResultTypeRule that returns the type of the first argument.
[[nodiscard]] DataType typeOfFirst(TypeList types);

[[nodiscard]] inline ResultTypeRule always(DataType type) {
  return [type](TypeList) { return type; };
}

}  // namespace bennu
