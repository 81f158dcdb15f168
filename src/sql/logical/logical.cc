#include "sql/logical/logical.h"

#include <algorithm>

#include "base/common/limits.h"
#include "base/common/overloaded.h"
#include "sql/logical/logical_tree.h"

namespace bennu {

SlotId slotOf(std::span<const ColumnSlot> columns, ColumnId column) {
  return std::ranges::lower_bound(columns, column, {}, &ColumnSlot::column)->slot;
}

ExprPtr readingSlots(std::span<const ColumnSlot> columns, const ExprPtr& stored) {
  return rewrite(stored, [&](const ExprPtr& part) -> ExprPtr {
    const auto* column = part->as<expr::Column>();
    if (!column) return nullptr;
    return makeExpr(
        expr::Column{slotOf(columns, static_cast<ColumnId>(column->slot)), column->name},
        part->type);
  });
}

namespace logical {
namespace {

std::vector<Slot> slotsOf(std::span<const Computed> computed) {
  std::vector<Slot> slots;
  for (const auto& [slot, expression] : computed) slots.push_back({slot, expression->type});
  return slots;
}

std::vector<Slot> outputOf(const Node::Kind& node) {
  return std::visit(Overloaded{[](const Get& get) {
                                 std::vector<Slot> output;
                                 for (const auto& [slot, column] : get.columns)
                                   output.push_back({slot, get.table->column(column).type});
                                 return output;
                               },
                               [](const Project& project) { return slotsOf(project.outputs); },
                               [](const Aggregate& aggregate) {
                                 std::vector<Slot> output = slotsOf(aggregate.keys);
                                 for (const AggregateCall& call : aggregate.calls)
                                   output.push_back({call.slot, call.implementation.result});
                                 return output;
                               },
                               [](const Join& join) {
                                 std::vector<Slot> output = join.left->output;
                                 if (join.kind <= JoinKind::Full)
                                   output.insert(output.end(), join.right->output.begin(),
                                                 join.right->output.end());
                                 if (join.kind == JoinKind::Mark)
                                   output.push_back({join.mark, TypeId::Boolean});
                                 return output;
                               },
                               [](const Apply& apply) {
                                 std::vector<Slot> output = apply.input->output;
                                 output.insert(output.end(), apply.subquery->output.begin(),
                                               apply.subquery->output.end());
                                 return output;
                               },
                               [](const Unnest& unnest) {
                                 std::vector<Slot> output = unnest.input->output;
                                 for (const Unnest::List& list : unnest.lists) {
                                   if (list.slot) output.push_back(*list.slot);
                                 }
                                 output.push_back({unnest.ordinal, TypeId::BigInt});
                                 return output;
                               },
                               [](const Window& window) {
                                 std::vector<Slot> output = window.input->output;
                                 for (const WindowCall& call : window.calls)
                                   output.push_back(call.result);
                                 return output;
                               },
                               [](const auto& other) {
                                 if constexpr (requires { other.slots; }) {
                                   return other.slots;
                                 } else {
                                   return other.input->output;
                                 }
                               }},
                    node);
}

void inherit(Node& node, const Node& input) {
  node.outerSlots.insert(input.outerSlots.begin(), input.outerSlots.end());
  node.outerRecursions.insert(input.outerRecursions.begin(), input.outerRecursions.end());
  node.isVolatile |= input.isVolatile;
  node.hasDependentJoin |= input.hasDependentJoin;
  node.hasUndecidedScan |= input.hasUndecidedScan;
  node.depth = std::max(node.depth, input.depth + 1);
}

}  // namespace

NodePtr makeNode(Node::Kind kind) {
  Node node{std::move(kind)};
  node.output = outputOf(node.kind);

  forEachExpression(node.kind, [&](const ExprPtr& expression) {
    forEachColumn(*expression,
                  [&](const expr::Column& column) { node.outerSlots.insert(column.slot); });
    node.isVolatile |= expression->dependence == Dependence::Volatile;
  });
  forEachInput(node.kind, [&](const NodePtr& input) {
    for (const Slot& slot : input->output) node.outerSlots.erase(slot.id);
  });
  forEachInput(node.kind, [&](const NodePtr& input) { inherit(node, *input); });

  if (const auto* join = node.as<Join>(); join && isDependent(*join)) {
    node.hasDependentJoin = true;
    for (const Slot& slot : join->left->output) node.outerSlots.erase(slot.id);
  }
  if (const auto* read = node.as<MaterializedScan>()) {
    inherit(node, *read->rows->definition.node);
    node.isVolatile = false;
    node.hasUndecidedScan |= read->alternative.has_value();
  }
  if (const auto* workTable = node.as<WorkTableScan>()) node.outerRecursions.insert(workTable->id);
  if (const auto* recursive = node.as<Recursive>()) node.outerRecursions.erase(recursive->id);

  if (node.depth > limits::planDepth) {
    fail(ErrorCode::LimitExceeded,
         "The query has more than {} joins and other steps on top of one another.",
         limits::planDepth);
  }
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace logical
}  // namespace bennu
