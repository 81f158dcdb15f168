// Signatures of functions on arrays of any type.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/functions/generic_function.h"
#include "base/functions/registry.h"

namespace bennu {

// The kind of an array function's parameter.
enum class Role : std::uint8_t { Array, Element, Integer, Text };

// Returns the parameter types for these arguments, or nullopt if they do not match `roles`. All
// array and element arguments are widened to one element type.
[[nodiscard]] std::optional<std::vector<DataType>> fitRoles(std::span<const Role> roles,
                                                            TypeList types);

// Returns the bytes of an array, and takes NULL for an empty one.
[[nodiscard]] inline std::string_view bytesOf(const Value& array) {
  return array.isNull() ? "" : array.as<std::string_view>();
}

void addArrayFunction(FunctionRegistry& registry, ScalarInfo info, const std::vector<Role>& roles,
                      RowBody body);

}  // namespace bennu
