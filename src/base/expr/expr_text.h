#pragma once

#include <string>
#include <string_view>

#include "base/expr/expr.h"

namespace bennu {

[[nodiscard]] std::string_view symbolOf(Comparison comparison);

// Formats the expression as SQL for a plan. Long lists and long text are truncated.
[[nodiscard]] std::string describeExpr(const Expr& root);

}  // namespace bennu
