#include "planner/planner.h"

#include <algorithm>
#include <optional>

#include "common/overloaded.h"
#include "planner/access_path.h"
#include "planner/extremes.h"
#include "planner/plan_building.h"

namespace bennu {
namespace {

// The input slot that an output slot is a copy of.
std::optional<SlotId> sourceOf(SlotId slot, std::span<const Computed> outputs) {
  const auto output = std::ranges::find(outputs, slot, &Computed::slot);
  const auto* column = output == outputs.end() ? nullptr : output->expression->as<expr::Column>();
  return column ? std::optional(column->slot) : std::nullopt;
}

// The same order, in terms of the input. None if some key is not a plain column of it.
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

// Walks down the tree with what each operator asks of its input, and builds the plan on the way up.
class Planner {
 public:
  explicit Planner(const PlannerOptions& options) : options_(options) {}

  [[nodiscard]] Planned plan(const logical::Node& node, const Demand& demand) const {
    return std::visit([&](const auto& kind) { return this->planKind(kind, demand); }, node.kind);
  }

 private:
  [[nodiscard]] IndexMatcher matcherFor(const logical::Get& get,
                                        std::span<const ExprPtr> terms) const {
    if (get.index && !options_.mayUseIndexes) {
      fail(ErrorCode::TableChanged,
           "The index {} may be newer than this transaction's snapshot. Commit, and read it then.",
           quoteIfNeeded(get.index->name));
    }
    return {get, terms, options_};
  }

  // `computed`, over `input`, with what an index has computed already read from it.
  [[nodiscard]] std::vector<Computed> readingFormulas(std::vector<Computed> computed,
                                                      const logical::Node& input) const {
    if (const std::optional<TableRead> read = asTableRead(input)) {
      const IndexMatcher matcher = matcherFor(*read->get, read->terms);
      for (Computed& each : computed) each.expression = matcher.readingFormulas(each.expression);
    }
    return computed;
  }

  [[nodiscard]] Planned planKind(const logical::Get& get, const Demand& demand) const {
    return planAccess(matcherFor(get, {}), {}, demand);
  }

  [[nodiscard]] static Planned planKind(const logical::Values& values, const Demand& /*demand*/) {
    return {plan::makeNode(plan::Values{values.rows}, values.slots)};
  }

  [[nodiscard]] Planned planKind(const logical::Filter& filter, const Demand& demand) const {
    std::vector<ExprPtr> terms = conjunctsOf(filter.condition);
    if (const auto* get = std::get_if<logical::Get>(&filter.input->kind)) {
      return planAccess(matcherFor(*get, terms), terms, demand);
    }
    Demand below = demand;
    below.addSlotsOf(*filter.condition);
    below.window = {};
    Planned input = plan(*filter.input, below);
    input.node = planFilter(std::move(input.node), std::move(terms), demand.slots);
    return input;
  }

  [[nodiscard]] Planned planKind(const logical::Project& project, const Demand& demand) const {
    const std::vector<Computed> outputs = readingFormulas(project.outputs, *project.input);
    Demand below{.order = orderOfInput(demand.order, outputs)};
    if (below.order.size() == demand.order.size()) below.window = demand.window;
    std::vector<ExprPtr> expressions;
    std::vector<Slot> output;
    bool computes = false;
    for (const auto& [slot, expression] : outputs) {
      if (!demand.slots.contains(slot)) continue;
      below.addSlotsOf(*expression);
      expressions.push_back(expression);
      output.push_back({slot, expression->type});
      const auto* column = expression->as<expr::Column>();
      computes |= !column || column->slot != slot;
    }
    Planned input = plan(*project.input, below);
    if (!computes) return input;
    return {plan::makeNode(plan::Project{std::move(input.node), std::move(expressions)},
                           std::move(output)),
            input.isOrdered};
  }

  [[nodiscard]] Planned planKind(const logical::Aggregate& aggregate, const Demand& demand) const {
    const std::vector<Computed> keys = readingFormulas(aggregate.keys, *aggregate.input);
    Demand below{.grouping = groupingOfInput(keys)};
    if (!below.grouping.empty()) below.order = orderOfInput(demand.order, keys);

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
    for (AggregateCall& call : planned.calls) {
      for (ExprPtr& argument : call.arguments) {
        if (matcher) argument = matcher->readingFormulas(argument);
        below.addSlotsOf(*argument);
      }
      output.push_back({call.slot, call.implementation.result});
    }

    Planned input;
    if (matcher && keys.empty()) input.node = planExtremes(*matcher, read->terms, planned.calls);
    if (!input.node) input = plan(*aggregate.input, below);
    planned.input = std::move(input.node);
    planned.isStreaming = input.isGrouped;
    return {plan::makeNode(std::move(planned), std::move(output)),
            input.isGrouped && input.isOrdered};
  }

  [[nodiscard]] Planned planKind(const logical::Sort& sort, const Demand& demand) const {
    Demand below{.slots = demand.slots, .order = sort.keys, .window = demand.window};
    for (const SortKey& key : sort.keys) below.slots.insert(key.slot);
    Planned input = plan(*sort.input, below);
    if (input.isOrdered) return {std::move(input.node)};
    std::vector<Slot> output = input.node->output;
    std::erase_if(output, [&](const Slot& slot) { return !demand.slots.contains(slot.id); });
    return {plan::makeNode(plan::Sort{std::move(input.node), sort.keys, demand.window},
                           std::move(output))};
  }

  [[nodiscard]] Planned planKind(const logical::Limit& limit, const Demand& demand) const {
    const plan::RowWindow window{limit.limit, limit.offset};
    Planned input = plan(*limit.input, {.slots = demand.slots, .window = window});
    std::vector<Slot> output = input.node->output;
    return {plan::makeNode(plan::Limit{std::move(input.node), window}, std::move(output))};
  }

  const PlannerOptions& options_;
};

}  // namespace

plan::NodePtr planQuery(const logical::Node& root, std::span<const SlotId> slots,
                        const PlannerOptions& options) {
  return Planner(options).plan(root, {.slots = {slots.begin(), slots.end()}}).node;
}

bool readsOneRowAtMost(const plan::Node& root) {
  return std::visit(
      Overloaded{
          [](const plan::Scan& scan) { return !scan.index && !scan.access.wholeKey.empty(); },
          [](const plan::SystemScan&) { return true; }, [](const plan::Values&) { return true; },
          [](const plan::Lookup&) { return false; }, [](const plan::Combine&) { return false; },
          [](const plan::Choice&) { return false; },
          [](const auto& kind) { return readsOneRowAtMost(*kind.input); }},
      root.kind);
}

}  // namespace bennu
