#include "sql/binder/partial_aggregates.h"

#include <algorithm>

#include "sql/binder/aggregate_calls.h"
#include "sql/binder/typing.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

bool canSplit(const BindContext& context, const AggregateCall& call) {
  const std::string& name = call.function->name;
  if (call.isDistinct || call.function != context.functions.findAggregate(name)) return false;
  if (!std::ranges::all_of(call.arguments, [](const ExprPtr& each) { return isRepeatable(*each); }))
    return false;
  if (name == "COUNT" || name == "MIN" || name == "MAX") return true;
  // A partial sum of BIGINTs may overflow although the whole does not.
  return (name == "SUM" || name == "AVG") && call.arguments[0]->type.id != TypeId::BigInt;
}

AggregateCall callOf(BindContext& context, std::string_view function,
                     std::vector<ExprPtr> arguments) {
  AggregateCall call =
      callAggregate(*context.functions.findAggregate(function), std::move(arguments), {});
  call.slot = context.newSlot();
  return call;
}

}  // namespace

std::optional<PartialAggregates> PartialAggregates::split(BindContext& context,
                                                          std::span<const AggregateCall> calls) {
  PartialAggregates stages(context);
  for (const AggregateCall& call : calls) {
    if (!canSplit(context, call)) return std::nullopt;
    const std::string_view name = call.function->name;
    Original& original = stages.originals_.emplace_back(call.slot, name);
    original.partials.push_back(stages.addPartial(name == "AVG" ? "SUM" : name, call.arguments));
    if (name == "AVG") original.partials.push_back(stages.addPartial("COUNT", call.arguments));
  }
  return stages;
}

std::size_t PartialAggregates::addPartial(std::string_view function,
                                          const std::vector<ExprPtr>& arguments) {
  const auto known = std::ranges::find_if(firstStage_, [&](const AggregateCall& each) {
    return each.function->name == function && areSameExprs(each.arguments, arguments);
  });
  if (known != firstStage_.end()) return known - firstStage_.begin();
  firstStage_.push_back(callOf(*context_, function, arguments));
  return firstStage_.size() - 1;
}

std::vector<AggregateCall> PartialAggregates::merging(std::span<const Slot> partials) const {
  std::vector<AggregateCall> calls;
  for (std::size_t i = 0; i < firstStage_.size(); ++i) {
    const AggregateFunction& function = *firstStage_[i].function;
    calls.push_back(
        callOf(*context_, function.isCount ? "SUM" : function.name,
               {logical::readOf(partials[i], resultOf(firstStage_[i])->as<expr::Column>()->name)}));
  }
  return calls;
}

std::vector<Computed> PartialAggregates::results(std::span<const Slot> partials) const {
  const Typing typing(*context_, {});
  std::vector<Computed> results;
  for (const auto& [slot, function, positions] : originals_) {
    ExprPtr value = logical::readOf(partials[positions[0]]);
    if (function == "COUNT")
      value = typing.coalesce({value, makeConstant(Value(std::int64_t{0}), TypeId::BigInt)});
    if (function == "AVG") {
      if (value->type.isIntegral()) value = typing.widen(value, TypeId::Decimal);
      value = typing.call("/", {value, logical::readOf(partials[positions[1]])});
    }
    results.push_back({slot, value});
  }
  return results;
}

std::vector<Slot> resultSlotsOf(std::span<const AggregateCall> calls) {
  std::vector<Slot> slots;
  for (const AggregateCall& call : calls) slots.push_back({call.slot, call.implementation.result});
  return slots;
}

}  // namespace bennu
