// Turns the literals of a short statement into parameters, so that statements that differ only in
// those can share a plan.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/types/value.h"
#include "sql/parser/syntax.h"

namespace bennu {

struct StatementShape {
  std::string sql;
  std::vector<TypedValue> literals;
};

// Replaces the literals of VALUES, of SET, and of a WHERE that only tests for equality. Returns
// nullopt if there are none, if the statement has parameters of its own, or if those clauses hold
// more than names, literals and arithmetic.
[[nodiscard]] std::optional<StatementShape> shapeOf(std::string_view sql, Syntax syntax);

}  // namespace bennu
