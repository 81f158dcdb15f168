// Calls of the functions that a program has registered, or CREATE FUNCTION has defined. They go
// before the built-in ones, so that a new built-in never takes a name from them.
#pragma once

#include <string>
#include <vector>

#include "sql/binder/bind_context.h"

namespace bennu {

[[nodiscard]] bool isUserScalar(const BindContext& context, const std::string& name);
// Requires that it is one.
[[nodiscard]] ExprPtr callUserScalar(BindContext& context, const std::string& name,
                                     std::vector<ExprPtr> arguments, Position at);

// Converts each argument as if it were stored in a column of its parameter's type.
void fitArguments(BindContext& context, const std::string& function, TypeList parameters,
                  std::vector<ExprPtr>& arguments, Position at);

}  // namespace bennu
