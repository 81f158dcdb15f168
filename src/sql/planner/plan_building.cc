#include "sql/planner/plan_building.h"

#include <algorithm>

namespace bennu {

plan::NodePtr planFilter(plan::NodePtr input, std::vector<ExprPtr> terms,
                         const std::set<SlotId>& slots) {
  std::erase_if(terms,
                [](const ExprPtr& term) { return term->as<expr::InRuntimeFilter>() != nullptr; });
  if (terms.empty()) return input;
  std::vector<Slot> output = input->output;
  std::erase_if(output, [&](const Slot& slot) { return !slots.contains(slot.id); });
  return plan::makeNode(plan::Filter{std::move(input), makeAnd(std::move(terms))},
                        std::move(output));
}

plan::NodePtr projectToSlots(plan::NodePtr input, const std::set<SlotId>& slots) {
  return projectInOrder(std::move(input), std::vector(slots.begin(), slots.end()));
}

plan::NodePtr projectInOrder(plan::NodePtr input, std::span<const SlotId> slots) {
  if (std::ranges::equal(input->output, slots, {}, &Slot::id)) return input;
  std::vector<ExprPtr> expressions;
  std::vector<Slot> output;
  for (const SlotId slot : slots) {
    output.push_back(*std::ranges::find(input->output, slot, &Slot::id));
    expressions.push_back(makeExpr(expr::Column{slot}, output.back().type));
  }
  return plan::makeNode(plan::Project{std::move(input), std::move(expressions)}, std::move(output));
}

}  // namespace bennu
