#include "sql/logical/logical_tree.h"

#include <algorithm>

#include "base/common/overloaded.h"

namespace bennu::logical {

void forEachInput(Node::Kind& node, const std::function<void(NodePtr&)>& visit) {
  std::visit(Overloaded{[&](Join& join) {
                          visit(join.left);
                          visit(join.right);
                        },
                        [&](Union& all) {
                          for (Columns& input : all.inputs) visit(input.node);
                        },
                        [&](Recursive& recursive) {
                          visit(recursive.anchor.node);
                          visit(recursive.step.node);
                        },
                        [&](auto& other) {
                          if constexpr (requires { other.input; }) visit(other.input);
                        }},
             node);
}

// The kinds of node that are not listed here have no expression that reads a column.
void forEachExpression(Node::Kind& node, const std::function<void(ExprPtr&)>& visit) {
  std::visit(
      Overloaded{[&](Filter& filter) { visit(filter.condition); },
                 [&](Join& join) {
                   if (join.condition) visit(join.condition);
                 },
                 [&](Apply& apply) { std::ranges::for_each(apply.arguments, std::cref(visit)); },
                 [&](Unnest& unnest) {
                   for (Unnest::List& list : unnest.lists) visit(list.elements);
                 },
                 [&](Values& values) {
                   for (std::vector<ExprPtr>& row : values.rows)
                     std::ranges::for_each(row, std::cref(visit));
                 },
                 [&](Project& project) {
                   for (Computed& output : project.outputs) visit(output.expression);
                 },
                 [&](Aggregate& aggregate) {
                   for (Computed& key : aggregate.keys) visit(key.expression);
                   for (AggregateCall& call : aggregate.calls)
                     std::ranges::for_each(call.arguments, std::cref(visit));
                 },
                 [](auto&) {}},
      node);
}

ExprPtr readOf(const Slot& slot, std::string name) {
  if (name.empty()) name = fmt::format("${}", static_cast<std::uint32_t>(slot.id));
  return makeExpr(expr::Column{slot.id, std::move(name)}, slot.type);
}

std::vector<SlotId> idsOf(std::span<const Slot> slots) {
  std::vector<SlotId> ids;
  for (const Slot& slot : slots) ids.push_back(slot.id);
  return ids;
}

std::set<SlotId> slotSetOf(const Node& node) {
  const std::vector<SlotId> ids = idsOf(node.output);
  return {ids.begin(), ids.end()};
}

Columns allColumnsOf(const NodePtr& node) { return {node, idsOf(node->output)}; }

std::vector<Slot> slotsOf(const Columns& columns) {
  std::vector<Slot> slots;
  for (const SlotId id : columns.slots)
    slots.push_back(*std::ranges::find(columns.node->output, id, &Slot::id));
  return slots;
}

std::vector<Slot> freshSlots(IdAllocator& ids, std::vector<Slot> slots) {
  for (Slot& slot : slots) slot.id = ids.newSlot();
  return slots;
}

bool readsAnyOf(const Expr& expression, const std::set<SlotId>& slots) {
  bool reads = false;
  forEachColumn(expression,
                [&](const expr::Column& column) { reads |= slots.contains(column.slot); });
  return reads;
}

bool readsOnly(const Expr& expression, const std::set<SlotId>& slots) {
  bool isWithin = true;
  forEachColumn(expression,
                [&](const expr::Column& column) { isWithin &= slots.contains(column.slot); });
  return isWithin;
}

bool dependsOn(const Node& node, const std::set<SlotId>& slots) {
  return std::ranges::any_of(node.outerSlots, [&](SlotId slot) { return slots.contains(slot); });
}

bool isDependent(const Join& join) {
  return !join.right->outerSlots.empty() && dependsOn(*join.right, slotSetOf(*join.left));
}

ExprPtr inlined(const ExprPtr& expression, std::span<const Computed> computed) {
  return rewrite(expression, [&](const ExprPtr& part) -> ExprPtr {
    if (part->isFixed()) return part;
    const auto* column = part->as<expr::Column>();
    const auto found =
        column ? std::ranges::find(computed, column->slot, &Computed::slot) : computed.end();
    if (found == computed.end()) return nullptr;
    const auto* source = found->expression->as<expr::Column>();
    const bool hasNoName = source && source->name.starts_with('$');
    return hasNoName ? makeExpr(expr::Column{source->slot, column->name}, part->type)
                     : found->expression;
  });
}

NodePtr oneRow() { return makeNode(Values{.rows = {{}}}); }

NodePtr filtered(NodePtr input, std::vector<ExprPtr> terms) {
  const ExprPtr condition = makeAnd(std::move(terms));
  return conjunctsOf(condition).empty() ? input : makeNode(Filter{std::move(input), condition});
}

NodePtr extended(NodePtr input, std::span<const Computed> computed) {
  if (computed.empty()) return input;
  std::vector<Computed> outputs;
  for (const Slot& slot : input->output) outputs.push_back({slot.id, readOf(slot)});
  outputs.insert(outputs.end(), computed.begin(), computed.end());
  return makeNode(Project{std::move(input), std::move(outputs)});
}

NodePtr distinctRows(const Columns& columns) {
  Aggregate distinct{columns.node};
  for (const Slot& slot : slotsOf(columns)) {
    if (std::ranges::count(distinct.keys, slot.id, &Computed::slot) == 0)
      distinct.keys.push_back({slot.id, readOf(slot)});
  }
  return makeNode(std::move(distinct));
}

NodePtr numbered(NodePtr input, std::span<const SlotId> partition, std::vector<SortKey> order,
                 SlotId slot) {
  Window window{.input = std::move(input), .order = std::move(order)};
  for (const SlotId id : partition)
    window.partition.push_back(
        {.slot = id, .name = fmt::format("${}", static_cast<std::uint32_t>(id))});
  window.calls.push_back({.result = {slot, TypeId::BigInt}, .name = "ROW_NUMBER()"});
  return makeNode(std::move(window));
}

std::shared_ptr<const Materialized> materialize(IdAllocator& ids, Columns definition) {
  return std::make_shared<const Materialized>(
      Materialized{ids.newSubtreeId(), std::move(definition)});
}

NodePtr scanMaterialized(IdAllocator& ids, const std::shared_ptr<const Materialized>& rows) {
  return makeNode(MaterializedScan{rows, freshSlots(ids, slotsOf(rows->definition))});
}

}  // namespace bennu::logical
