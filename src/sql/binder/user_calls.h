// Binds calls of user-defined functions, which a program has registered or CREATE FUNCTION has
// defined. They take precedence over built-in functions, so that a new built-in never hides one.
#pragma once

#include <string>
#include <vector>

#include "sql/binder/bind_context.h"

namespace bennu {

[[nodiscard]] bool isUserScalar(const BindContext& context, const std::string& name);
// Requires isUserScalar(context, name).
[[nodiscard]] ExprPtr callUserScalar(BindContext& context, const std::string& name,
                                     std::vector<ExprPtr> arguments, Position at);

// Converts each argument as if it were stored in a column of its parameter's type.
void fitArguments(BindContext& context, const std::string& function, TypeList parameters,
                  std::vector<ExprPtr>& arguments, Position at);

}  // namespace bennu
