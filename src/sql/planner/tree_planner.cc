#include "sql/planner/tree_planner.h"

#include <algorithm>
#include <optional>

#include "base/common/overloaded.h"
#include "base/common/stack_guard.h"
#include "base/functions/operator_names.h"
#include "sql/optimizer/filter_pushdown.h"
#include "sql/planner/access_candidate.h"
#include "sql/planner/access_path.h"
#include "sql/planner/common_subexpressions.h"
#include "sql/planner/min_max.h"
#include "sql/planner/plan_building.h"
#include "sql/planner/search_matching.h"
#include "sql/planner/search_path.h"

namespace bennu {
namespace {

// Returns the input slot that the output `slot` is a plain copy of, if there is one.
std::optional<SlotId> sourceOf(SlotId slot, std::span<const Computed> outputs) {
  const auto output = std::ranges::find(outputs, slot, &Computed::slot);
  const auto* column = output == outputs.end() ? nullptr : output->expression->as<expr::Column>();
  return column ? std::optional(column->slot) : std::nullopt;
}

// Translates `order` into the slots of the input. Returns an empty order if some key is not a plain
// column of the input.
std::vector<SortKey> orderOfInput(std::vector<SortKey> order, std::span<const Computed> outputs) {
  for (SortKey& key : order) {
    const std::optional<SlotId> source = sourceOf(key.slot, outputs);
    if (!source) return {};
    key.slot = *source;
  }
  return order;
}

std::vector<SlotId> groupingOfInput(std::span<const Computed> keys) {
  std::vector<SlotId> grouping;
  for (const Computed& key : keys) {
    const auto* column = key.expression->as<expr::Column>();
    if (!column) return {};
    grouping.push_back(column->slot);
  }
  return grouping;
}

// A table, with the terms of its WHERE clause.
struct TableRead {
  const logical::Get* get;
  std::vector<ExprPtr> terms;
};

std::optional<TableRead> asTableRead(const logical::Node& node) {
  const auto* filter = std::get_if<logical::Filter>(&node.kind);
  const auto* get = std::get_if<logical::Get>(filter ? &filter->input->kind : &node.kind);
  if (!get) return std::nullopt;
  return TableRead{get, conjunctsOf(filter ? filter->condition : nullptr)};
}

}  // namespace

Planned Planner::plan(const logical::Node& node, const Requirements& required) {
  checkStackDepth();
  return std::visit([&](const auto& kind) { return this->planKind(kind, required); }, node.kind);
}

plan::NodePtr Planner::planColumns(const logical::Columns& columns,
                                   const plan::LimitOffset& window) {
  return projectInOrder(plan(*columns.node, {.slots = {columns.slots.begin(), columns.slots.end()},
                                             .limitOffset = window})
                            .node,
                        columns.slots);
}

IndexMatcher Planner::matcherFor(const logical::Get& get, std::span<const ExprPtr> terms) const {
  if (get.index && !options_.mayUseIndexes) {
    fail(ErrorCode::TableChanged,
         "The index {} may be newer than this transaction's snapshot. Commit, and read it then.",
         quoteIfNeeded(get.index->visibleName()));
  }
  return {get, terms, options_};
}

// Returns `computed`, with each expression that an index of `input` already stores replaced by a
// read from that index. Nothing changes unless `input` reads a table directly.
std::vector<Computed> Planner::substituteIndexedExpressions(std::vector<Computed> computed,
                                                            const logical::Node& input) const {
  if (const std::optional<TableRead> read = asTableRead(input)) {
    const IndexMatcher matcher = matcherFor(*read->get, read->terms);
    for (Computed& each : computed)
      each.expression = matcher.substituteIndexedExpressions(each.expression);
  }
  return computed;
}

Planned Planner::planKind(const logical::Get& get, const Requirements& required) {
  return planAccess(matcherFor(get, {}), {}, required);
}

Planned Planner::planKind(const logical::Values& values, const Requirements& /*required*/) {
  return {plan::makeNode(plan::Values{values.rows}, values.slots)};
}

Planned Planner::planKind(const logical::Filter& filter, const Requirements& required) {
  std::vector<ExprPtr> terms = conjunctsOf(filter.condition);
  if (const auto* get = std::get_if<logical::Get>(&filter.input->kind)) {
    const IndexMatcher matcher = matcherFor(*get, terms);
    std::optional<Planned> searched = planSearch(matcher, terms, required, ids_);
    return searched ? std::move(*searched) : planAccess(matcher, terms, required);
  }
  Requirements below = required;
  below.addSlotsOf(*filter.condition);
  below.limitOffset = {};
  Planned input = plan(*filter.input, below);
  if (formsGroups(*filter.input)) {
    std::vector<Slot> output = input.node->output;
    std::erase_if(output, [&](const Slot& slot) { return !required.slots.contains(slot.id); });
    input.node =
        plan::makeNode(plan::Filter{std::move(input.node), filter.condition}, std::move(output));
  } else {
    input.node = planFilter(std::move(input.node), std::move(terms), required.slots);
  }
  return input;
}

// Plans a projection whose rows are wanted in descending order of BM25, if a full-text index can
// give that order.
std::optional<Planned> Planner::planByRank(const logical::Project& project,
                                           const Requirements& required) {
  if (required.order.empty() || !required.order.front().isDescending) return std::nullopt;
  const auto ranked =
      std::ranges::find(project.outputs, required.order.front().slot, &Computed::slot);
  if (ranked == project.outputs.end() || !isCallOf(*ranked->expression, operators::bm25))
    return std::nullopt;
  const std::optional<TableRead> read = asTableRead(*project.input);
  if (!read) return std::nullopt;

  const Computed score{ids_.newSlot(), ranked->expression};
  const ExprPtr readOfScore = makeExpr(expr::Column{score.slot, "BM25"}, TypeId::Double);
  plan::Project planned;
  std::vector<Slot> output;
  for (const auto& [slot, expression] : project.outputs) {
    if (!required.slots.contains(slot)) continue;
    planned.expressions.push_back(rewrite(expression, [&](const ExprPtr& part) {
      return isSameExpr(*part, *score.expression) ? readOfScore : nullptr;
    }));
    output.push_back({slot, expression->type});
  }
  std::set<SlotId> slots = slotsOf(planned.expressions);
  slots.erase(score.slot);
  planned.input = planRankedSearch(matcherFor(*read->get, read->terms), read->terms, score, slots,
                                   required.limitOffset);
  if (!planned.input) return std::nullopt;

  // Further sort keys only break ties, so a sort above needs no more than the ties of its last row.
  const bool isOrdered = required.order.size() == 1;
  if (!isOrdered && required.limitOffset.limit && !required.limitOffset.isOnlyHint) {
    std::vector<Slot> same = planned.input->output;
    planned.input = plan::makeNode(
        plan::LimitWithTies{std::move(planned.input), required.limitOffset, score.slot},
        std::move(same));
  }
  return Planned{plan::makeNode(std::move(planned), std::move(output)), isOrdered};
}

Planned Planner::planKind(const logical::Project& project, const Requirements& required) {
  if (std::optional<Planned> ranked = planByRank(project, required)) return std::move(*ranked);
  const std::vector<Computed> outputs =
      substituteIndexedExpressions(project.outputs, *project.input);
  Requirements below{.order = orderOfInput(required.order, outputs)};
  if (below.order.size() == required.order.size()) below.limitOffset = required.limitOffset;
  std::vector<ExprPtr> expressions;
  std::vector<Slot> output;
  bool computes = false;
  for (const auto& [slot, expression] : outputs) {
    if (!required.slots.contains(slot)) continue;
    below.addSlotsOf(*expression);
    expressions.push_back(expression);
    output.push_back({slot, expression->type});
    const auto* column = expression->as<expr::Column>();
    computes |= !column || column->slot != slot;
  }
  Planned input = plan(*project.input, below);
  if (!computes) return input;
  std::vector<ExprPtr*> all;
  for (ExprPtr& expression : expressions) all.push_back(&expression);
  input.node = computeCommonParts(std::move(input.node), all, ids_);
  return {plan::makeNode(plan::Project{std::move(input.node), std::move(expressions)},
                         std::move(output)),
          input.isOrdered};
}

Planned Planner::planKind(const logical::Aggregate& aggregate, const Requirements& required) {
  const std::vector<Computed> keys = substituteIndexedExpressions(aggregate.keys, *aggregate.input);
  Requirements below{.grouping = groupingOfInput(keys)};
  if (!below.grouping.empty()) below.order = orderOfInput(required.order, keys);

  plan::Aggregate planned{.calls = aggregate.calls};
  std::vector<Slot> output;
  for (const auto& [slot, key] : keys) {
    below.addSlotsOf(*key);
    planned.keys.push_back(key);
    output.push_back({slot, key->type});
  }
  const std::optional<TableRead> read = asTableRead(*aggregate.input);
  const std::optional<IndexMatcher> matcher =
      read ? std::optional(matcherFor(*read->get, read->terms)) : std::nullopt;
  if (plan::NodePtr corpus = matcher && planned.calls.size() == 1
                                 ? planCorpus(*matcher, read->terms, planned.calls.front())
                                 : nullptr)
    return {std::move(corpus)};
  for (AggregateCall& call : planned.calls) {
    for (ExprPtr& argument : call.arguments) {
      if (matcher) argument = matcher->substituteIndexedExpressions(argument);
      below.addSlotsOf(*argument);
    }
    output.push_back({call.slot, call.implementation.result});
  }

  Planned input;
  if (matcher && keys.empty()) input.node = planMinMax(*matcher, read->terms, planned.calls);
  if (!input.node) input = plan(*aggregate.input, below);
  std::vector<ExprPtr*> all;
  for (ExprPtr& key : planned.keys) all.push_back(&key);
  for (AggregateCall& call : planned.calls) {
    for (ExprPtr& argument : call.arguments) all.push_back(&argument);
  }
  planned.input = computeStrings(computeCommonParts(std::move(input.node), all, ids_), all, ids_);
  planned.isStreaming = input.isGrouped;
  return {plan::makeNode(std::move(planned), std::move(output)),
          input.isGrouped && input.isOrdered};
}

Planned Planner::planKind(const logical::Sort& sort, const Requirements& required) {
  Requirements below{
      .slots = required.slots, .order = sort.keys, .limitOffset = required.limitInAnyOrder()};
  for (const SortKey& key : sort.keys) below.slots.insert(key.slot);
  Planned input = plan(*sort.input, below);
  if (input.isOrdered) return {std::move(input.node)};
  std::vector<Slot> output = input.node->output;
  std::erase_if(output, [&](const Slot& slot) { return !required.slots.contains(slot.id); });
  return {plan::makeNode(plan::Sort{std::move(input.node), sort.keys, below.limitOffset},
                         std::move(output))};
}

Planned Planner::planKind(const logical::Limit& limit, const Requirements& required) {
  const plan::LimitOffset window{limit.limit, limit.offset};
  Requirements below{.slots = required.slots, .limitOffset = window};
  if (limit.locking) {
    below.limitOffset.isOnlyHint = limit.locking->wait == LockWait::Skip;
    for (const RowLocking::Target& target : limit.locking->targets)
      below.slots.insert(target.key.begin(), target.key.end());
  }
  Planned input = plan(*limit.input, below);
  std::vector<Slot> output = input.node->output;
  return {
      plan::makeNode(plan::Limit{std::move(input.node), window, limit.locking}, std::move(output))};
}

Planned Planner::planKind(const logical::Unnest& unnest, const Requirements& required) {
  Requirements needed{required.slots};
  plan::Unnest planned{.lists = unnest.lists};
  for (logical::Unnest::List& list : planned.lists) {
    needed.addSlotsOf(*list.elements);
    if (list.slot && !required.slots.contains(list.slot->id)) list.slot.reset();
  }
  logical::Columns input = logical::allColumnsOf(unnest.input);
  std::erase_if(input.slots, [&](SlotId slot) { return !needed.slots.contains(slot); });
  planned.input = planColumns(input);
  std::vector<Slot> output = planned.input->output;
  for (const logical::Unnest::List& list : planned.lists) {
    if (list.slot) output.push_back(*list.slot);
  }
  output.push_back({unnest.ordinal, TypeId::BigInt});
  return {plan::makeNode(std::move(planned), std::move(output))};
}

Planned Planner::planKind(const logical::Union& all, const Requirements& required) {
  std::vector<Slot> output;
  std::vector<logical::Columns> inputs;
  for (const logical::Columns& input : all.inputs) inputs.push_back({input.node});
  for (std::size_t i = 0; i < all.slots.size(); ++i) {
    if (!required.slots.contains(all.slots[i].id)) continue;
    output.push_back(all.slots[i]);
    for (std::size_t input = 0; input < inputs.size(); ++input)
      inputs[input].slots.push_back(all.inputs[input].slots[i]);
  }

  plan::Combine combine;
  for (const logical::Columns& input : inputs) {
    combine.inputs.push_back(planColumns(input, required.limitInAnyOrder()));
  }
  return {plan::makeNode(std::move(combine), std::move(output))};
}

Planned Planner::planKind(const logical::Window& window, const Requirements& required) {
  plan::Window planned{.partition = window.partition, .order = window.order};
  Requirements below{.slots = required.slots};
  for (const WindowCall& call : window.calls) {
    if (below.slots.erase(call.result.id) == 0) continue;
    planned.calls.push_back(call);
    below.slots.insert(call.arguments.begin(), call.arguments.end());
    for (const FrameBound& bound : {call.start, call.end}) {
      if (call.isRange && bound.offset) below.slots.insert({bound.key, bound.movedKey});
    }
  }
  if (planned.calls.empty()) return plan(*window.input, required);

  logical::Sort sort{window.input, window.partition};
  sort.keys.insert(sort.keys.end(), window.order.begin(), window.order.end());
  for (const SortKey& key : sort.keys) below.slots.insert(key.slot);
  planned.input = projectToSlots(
      (sort.keys.empty() ? plan(*window.input, below) : planKind(sort, below)).node, below.slots);

  std::vector<Slot> output = planned.input->output;
  for (const WindowCall& call : planned.calls) output.push_back(call.result);
  return {plan::makeNode(std::move(planned), std::move(output))};
}

Planned Planner::planKind(const logical::MaterializedScan& read, const Requirements& required) {
  MaterializedRequirements& shared = materializedRequirements_[read.rows->id];
  shared.rows = read.rows;
  plan::MaterializedScan planned{read.rows->id};
  std::vector<Slot> output;
  for (std::size_t i = 0; i < read.slots.size(); ++i) {
    if (!required.slots.contains(read.slots[i].id)) continue;
    output.push_back(read.slots[i]);
    planned.columns.push_back(read.rows->definition.slots[i]);
    shared.slots.insert(planned.columns.back());
  }
  return {plan::makeNode(std::move(planned), std::move(output))};
}

Planned Planner::planKind(const logical::Recursive& recursive, const Requirements& /*required*/) {
  return {plan::makeNode(plan::Recursive{recursive.id, planColumns(recursive.anchor),
                                         planColumns(recursive.step), recursive.isDistinct},
                         recursive.slots)};
}

Planned Planner::planKind(const logical::SuppliedRows& supplied, const Requirements& required) {
  if (!supplied.supplier) return {plan::makeNode(plan::SuppliedRows(), supplied.slots)};
  plan::SuppliedRows rows{supplied.supplier};
  std::vector<Slot> output;
  for (std::size_t i = 0; i < supplied.slots.size(); ++i) {
    // Rows cannot be counted without reading a column.
    const bool isLastChance = output.empty() && i + 1 == supplied.slots.size();
    if (!required.slots.contains(supplied.slots[i].id) && !isLastChance) continue;
    rows.columns.push_back(supplied.supplier->columns[i]);
    output.push_back(supplied.slots[i]);
  }
  return {plan::makeNode(std::move(rows), std::move(output))};
}

Planned Planner::planKind(const logical::WorkTableScan& scan, const Requirements& /*required*/) {
  return {plan::makeNode(plan::WorkTableScan{scan.id}, scan.slots)};
}

}  // namespace bennu
