#include "sql/planner/min_max.h"

#include <algorithm>

#include "sql/planner/access_path.h"
#include "sql/planner/plan_building.h"

namespace bennu {

plan::NodePtr planMinMax(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                         std::span<const AggregateCall> calls) {
  // Each call has its own scan, so a volatile term would get different random numbers in each.
  const auto isRandom = [](const ExprPtr& term) {
    return term->dependence == Dependence::Volatile;
  };
  if (calls.empty() || std::ranges::any_of(terms, isRandom)) return nullptr;
  std::set<SlotId> slots;
  for (const AggregateCall& call : calls) {
    const bool isExtreme = call.function->name == "MIN" || call.function->name == "MAX";
    const auto* column = isExtreme ? call.arguments.front()->as<expr::Column>() : nullptr;
    if (!column) return nullptr;
    slots.insert(column->slot);
  }

  const plan::LimitOffset oneRow{makeConstant(Value(std::int64_t{1}), TypeId::BigInt)};
  plan::Combine ends{plan::Combine::Kind::All};
  for (const AggregateCall& call : calls) {
    const ExprPtr& argument = call.arguments.front();
    const auto& [slot, name] = *argument->as<expr::Column>();
    std::vector<ExprPtr> present(terms.begin(), terms.end());
    if (matcher.columnIn(slot).isNullable) {
      const ExprPtr value =
          matcher.get().index ? argument : matcher.expandIndexedExpressions(argument);
      present.push_back(makeNot(makeExpr(expr::IsNull(), TypeId::Boolean, {value})));
    }
    const SortKey order{slot, /*isDescending=*/call.function->name == "MAX", false, name};
    Planned end =
        planAccess(matcher, present, {.slots = slots, .order = {order}, .limitOffset = oneRow});
    if (!end.isOrdered) return nullptr;
    plan::NodePtr rows = projectToSlots(std::move(end.node), slots);
    std::vector<Slot> output = rows->output;
    ends.inputs.push_back(plan::makeNode(plan::Limit{std::move(rows), oneRow}, std::move(output)));
  }
  if (ends.inputs.size() == 1) return std::move(ends.inputs.front());
  std::vector<Slot> output = ends.inputs.front()->output;
  return plan::makeNode(std::move(ends), std::move(output));
}

}  // namespace bennu
