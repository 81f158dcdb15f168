#include "sql/binder/aggregate_calls.h"

#include <fmt/ranges.h>

#include "base/common/postgres_states.h"
#include "base/expr/expr_text.h"
#include "sql/logical/logical_tree.h"

namespace bennu {

AggregateCall callAggregate(const AggregateFunction& function, std::vector<ExprPtr> arguments,
                            Position at) {
  std::vector<DataType> types;
  for (const ExprPtr& argument : arguments) types.push_back(argument->type);
  std::optional<AggregateImplementation> implementation = function.implement(types);
  if (!implementation) {
    if (function.isOrdered || function.takesOrder) types.pop_back();
    failAs(states::undefinedFunction, at, ErrorCode::TypeMismatch, "{} does not take {}.",
           function.name, types.size() == 1 ? std::string(types[0].name()) : describeTypes(types));
  }
  return {.function = &function,
          .implementation = std::move(*implementation),
          .arguments = std::move(arguments)};
}

ExprPtr resultOf(const AggregateCall& call) {
  std::vector<std::string> texts;
  for (const ExprPtr& argument : call.arguments) texts.push_back(describeExpr(*argument));
  if (texts.empty()) texts.emplace_back("*");
  if (call.function->isOrdered || call.function->takesOrder) texts.pop_back();
  return logical::readOf({call.slot, call.implementation.result},
                         fmt::format("{}({}{})", call.function->name,
                                     call.isDistinct ? "DISTINCT " : "", fmt::join(texts, ", ")));
}

ExprPtr addAggregate(BindContext& context, logical::Aggregate& node, std::string_view name,
                     std::vector<ExprPtr> arguments) {
  AggregateCall& call = node.calls.emplace_back(
      callAggregate(*context.functions.findAggregate(name), std::move(arguments), {}));
  call.slot = context.newSlot();
  return resultOf(call);
}

}  // namespace bennu
