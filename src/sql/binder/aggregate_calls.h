#pragma once

#include <string_view>
#include <vector>

#include "sql/binder/bind_context.h"

namespace bennu {

// It has no slot yet. Throws 203 if the function does not take these arguments.
[[nodiscard]] AggregateCall callAggregate(const AggregateFunction& function,
                                          std::vector<ExprPtr> arguments, Position at);

[[nodiscard]] ExprPtr resultOf(const AggregateCall& call);

// Adds a call of a built-in aggregate to `node`, and gives its result.
[[nodiscard]] ExprPtr addAggregate(BindContext& context, logical::Aggregate& node,
                                   std::string_view name, std::vector<ExprPtr> arguments);

}  // namespace bennu
