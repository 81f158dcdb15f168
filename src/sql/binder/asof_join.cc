#include "sql/binder/asof_join.h"

#include "base/expr/expr_text.h"
#include "sql/logical/logical_tree.h"

namespace bennu {

using namespace logical;

NodePtr nearestMatchOf(BindContext& context, const NodePtr& left, const NodePtr& right,
                       std::vector<ExprPtr> terms, Position at) {
  const std::set<SlotId> leftSlots = slotSetOf(*left);
  const std::set<SlotId> rightSlots = slotSetOf(*right);
  const auto readsJust = [](const Expr& value, const std::set<SlotId>& own,
                            const std::set<SlotId>& other) {
    return readsAnyOf(value, own) && !readsAnyOf(value, other);
  };

  // The right side's operand of each inequality, and whether the nearest row has its greatest
  // value.
  std::vector<std::pair<ExprPtr, bool>> inequalities;
  for (const ExprPtr& term : terms) {
    const auto* compare = term->as<expr::Compare>();
    if (!compare || compare->comparison == Comparison::Equal ||
        compare->comparison == Comparison::NotEqual)
      continue;
    const bool isLess =
        compare->comparison == Comparison::Less || compare->comparison == Comparison::LessOrEqual;
    for (const std::size_t side : {0U, 1U}) {
      if (readsJust(*term->arguments[side], rightSlots, leftSlots) &&
          readsJust(*term->arguments[1 - side], leftSlots, rightSlots))
        inequalities.emplace_back(term->arguments[side], isLess == (side == 0));
    }
  }
  if (inequalities.size() != 1) {
    failAt(
        at, ErrorCode::NotSupported,
        "An ASOF join needs exactly one <, <=, > or >= between its two sides, and this one has {}.",
        inequalities.size());
  }

  const auto& [value, isDescending] = inequalities.front();
  NodePtr matches = filtered(right, std::move(terms));
  const SortKey key{comparedSlot(*value).value_or(context.newSlot()), isDescending, false,
                    describeExpr(*value)};
  if (!comparedSlot(*value)) matches = extended(matches, std::array{Computed{key.slot, value}});
  return makeNode(
      Limit{makeNode(Sort{matches, {key}}), makeConstant(Value(std::int64_t{1}), TypeId::BigInt)});
}

}  // namespace bennu
