#pragma once

#include <string_view>
#include <vector>

#include "sql/binder/bind_context.h"

namespace bennu {

// Builds an aggregate call, which has no slot yet. Throws TypeMismatch if the function does not
// accept these arguments.
[[nodiscard]] AggregateCall callAggregate(const AggregateFunction& function,
                                          std::vector<ExprPtr> arguments, Position at);

// Returns an expression that reads the result of a call from its slot.
[[nodiscard]] ExprPtr resultOf(const AggregateCall& call);

// Adds a call of a built-in aggregate to `node`, and returns an expression that reads its result.
[[nodiscard]] ExprPtr addAggregate(BindContext& context, logical::Aggregate& node,
                                   std::string_view name, std::vector<ExprPtr> arguments);

}  // namespace bennu
