// The part of Planner that runs a correlated subquery as a seek for each outer row.
#include <algorithm>

#include "base/common/overloaded.h"
#include "sql/logical/logical_tree.h"
#include "sql/planner/tree_planner.h"

namespace bennu {
namespace {

// Says how the first scan of a subquery's plan uses the parameters that come from the outer row.
class Seek {
 public:
  Seek(const plan::Node& root, std::size_t firstParameter) : firstParameter_(firstParameter) {
    visit(root);
  }

  const plan::Scan* scan = nullptr;  // This is null if the plan starts with a search.
  bool searchesForOuterRow = false;
  // Whether a LIMIT stops the scan, with nothing between them that reads all.
  bool endsEarly = false;
  std::size_t equalities = 0;
  std::size_t inequalities = 0;
  bool filtersByOuterRow = false;

 private:
  void visit(const plan::Node& node) {
    std::visit(
        Overloaded{
            [&](const plan::Scan& found) { inspect(found); },
            [&](const plan::Search& search) {
              searchesForOuterRow = readsOuterRow(*search.condition.argument);
            },
            [&](const plan::Choice& choice) {
              // The paths that the rules do not prefer may be the ones that have the order.
              const auto ordered = std::ranges::find(choice.paths, false, &plan::Path::sorts);
              visit(*(ordered == choice.paths.end() ? choice.paths.front() : *ordered).root);
            },
            [&](const plan::Combine& combine) { visit(*combine.inputs.front()); },
            [&]<typename Kind>(const Kind& kind) {
              if constexpr (std::same_as<Kind, plan::Limit>) endsEarly = true;
              if constexpr (std::same_as<Kind, plan::Sort> || std::same_as<Kind, plan::Aggregate>)
                endsEarly = false;
              if constexpr (requires { kind.input; }) visit(*kind.input);
            }},
        node.kind);
  }

  void inspect(const plan::Scan& found) {
    scan = &found;
    const auto readsOuter = [&](const ExprPtr& value) { return readsOuterRow(*value); };
    for (const KeyCondition& part : found.access.condition.parts) {
      if (part.kind == KeyCondition::Kind::Compare && readsOuter(part.values[0]))
        ++(part.comparison == Comparison::Equal ? equalities : inequalities);
    }
    filtersByOuterRow = std::ranges::any_of(found.access.residual, readsOuter);
  }

  [[nodiscard]] bool readsOuterRow(const Expr& value) const {
    if (const auto* parameter = value.as<expr::Parameter>())
      return parameter->index >= firstParameter_;
    return std::ranges::any_of(value.arguments,
                               [&](const ExprPtr& part) { return readsOuterRow(*part); });
  }

  std::size_t firstParameter_;
};

const logical::NodePtr& tableOf(const logical::NodePtr& read) {
  return std::visit(
      [&](const auto& kind) -> const logical::NodePtr& {
        if constexpr (requires { kind.input; }) return tableOf(kind.input);
        return read;
      },
      read->kind);
}

}  // namespace

bool Planner::shouldApply(const logical::Apply& apply) {
  // A seek costs about as much as a join spends on this many rows of the table.
  constexpr double rowsForSeek = 30;
  constexpr double fewSeeks = 100;

  const plan::NodePtr planned = planColumns(logical::allColumnsOf(apply.subquery));
  const Seek seek(*planned, apply.firstParameter);
  if (!seek.scan) return seek.searchesForOuterRow;
  const Table& table = *seek.scan->table;
  if (!table.hasRowStore() || (table.layout.ranges && table.layout.ranges->hasArchive()))
    return false;
  // Without an equality among its keys, a scan may pass the whole table before a row matches.
  if (seek.filtersByOuterRow && seek.equalities == 0) return false;

  // A join would test every pair of rows that the equalities match.
  if (seek.inequalities > (seek.endsEarly ? 0U : 1U)) return true;
  return seek.endsEarly && seek.equalities > 0 &&
         estimator_.rowsOf(apply.input) <
             std::max(estimator_.rowsOf(tableOf(apply.subquery)) / rowsForSeek, fewSeeks);
}

Planned Planner::planKind(const logical::Apply& apply, const Requirements& required) {
  Requirements needed{required.slots};
  for (const ExprPtr& argument : apply.arguments) needed.addSlotsOf(*argument);
  const auto planNeeded = [&](const logical::NodePtr& node) {
    logical::Columns columns = logical::allColumnsOf(node);
    std::erase_if(columns.slots, [&](SlotId slot) { return !needed.slots.contains(slot); });
    return planColumns(columns);
  };
  plan::Apply planned{planNeeded(apply.input), planNeeded(apply.subquery), apply.arguments,
                      apply.firstParameter};
  std::vector<Slot> output = planned.input->output;
  output.insert(output.end(), planned.subquery->output.begin(), planned.subquery->output.end());
  return {plan::makeNode(std::move(planned), std::move(output))};
}

}  // namespace bennu
