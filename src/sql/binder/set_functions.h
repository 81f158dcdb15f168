// Binds the functions that return rows, such as UNNEST and GENERATE_SERIES.
#pragma once

#include <vector>

#include "sql/binder/bind_context.h"
#include "sql/binder/scope.h"

namespace bennu {

[[nodiscard]] bool returnsSet(std::string_view function);

// Adds the lists of a call to `unnest`, and returns the columns of its rows. A lone column that is
// named after the function has no name. Requires returnsSet(function).
[[nodiscard]] std::vector<Field> bindSetFunction(BindContext& context, const std::string& function,
                                                 std::vector<ExprPtr> arguments,
                                                 logical::Unnest& unnest, Position at);

}  // namespace bennu
