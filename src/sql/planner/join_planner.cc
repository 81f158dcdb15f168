// The part of Planner that chooses how to run a join.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/expr/expr_text.h"
#include "sql/logical/logical_tree.h"
#include "sql/optimizer/filter_pushdown.h"
#include "sql/optimizer/join_order.h"
#include "sql/optimizer/predicates.h"
#include "sql/physical/key_condition.h"
#include "sql/planner/tree_planner.h"

namespace bennu {
namespace {

using plan::JoinRows;

// Translates the kind of join into the pairs and the unpaired rows that the plan emits.
void chooseRows(const logical::Join& join, plan::Join& planned) {
  JoinRows& left = join.buildsLeft ? planned.buildRows : planned.probeRows;
  JoinRows& right = join.buildsLeft ? planned.probeRows : planned.buildRows;
  planned.emitsPairs = join.kind <= JoinKind::Full;
  if (join.kind != JoinKind::Inner) left = JoinRows::Unmatched;
  if (join.kind == JoinKind::Full) right = JoinRows::Unmatched;
  if (join.kind == JoinKind::Semi) left = JoinRows::Matched;
  if (join.kind == JoinKind::Mark) left = JoinRows::Marked;
}

std::string describe(const logical::Join& join, const plan::Join& planned) {
  constexpr auto kinds = std::to_array({"INNER", "LEFT", "FULL", "SEMI", "ANTI", "MARK"});
  const bool isMirrored =
      join.buildsLeft && join.kind != JoinKind::Inner && join.kind != JoinKind::Full;
  std::string kind = kinds.at(static_cast<std::size_t>(join.kind));
  if (isMirrored) kind = join.kind == JoinKind::Left ? "RIGHT" : "RIGHT " + kind;

  const char* method = planned.isMerge ? "MERGE" : "HASH";
  const bool hasCondition = !conjunctsOf(join.condition).empty();
  return fmt::format("{} {} JOIN{}", planned.keys.empty() ? "NESTED-LOOP" : method, kind,
                     hasCondition ? " ON " + describeExpr(*join.condition) : "");
}

}  // namespace

struct Planner::JoinSide {
  logical::NodePtr rows;
  std::vector<Computed> keys;
};

// Returns whether the side is a table read that can be sorted by its join keys at no cost.
bool Planner::comesInKeyOrder(const JoinSide& side) {
  const auto* filter = side.rows->as<logical::Filter>();
  if (!(filter ? filter->input : side.rows)->as<logical::Get>()) return false;
  Requirements required;
  for (const Computed& key : side.keys) {
    const auto* column = key.expression->as<expr::Column>();
    if (!column) return false;
    required.slots.insert(column->slot);
    required.order.push_back({column->slot});
  }
  return plan(*side.rows, required).isOrdered;
}

plan::NodePtr Planner::planSide(const JoinSide& side, const std::set<SlotId>& needed,
                                bool isSorted) {
  logical::Columns columns{logical::extended(side.rows, side.keys)};
  std::vector<SortKey> order;
  for (const Computed& key : side.keys) {
    columns.slots.push_back(key.slot);
    order.push_back({.slot = key.slot, .name = describeExpr(*key.expression)});
  }
  for (const Slot& slot : side.rows->output) {
    if (needed.contains(slot.id)) columns.slots.push_back(slot.id);
  }
  if (isSorted) columns.node = logical::makeNode(logical::Sort{columns.node, std::move(order)});
  return planColumns(columns);
}

// Pushes a runtime filter for each suitable key down the probe side. If the build side has few
// keys, the probe side then reads by key or by index, which amounts to a lookup join.
void Planner::pushRuntimeFilters(plan::Join& planned, JoinSide& probe) {
  // A lookup costs about as much as this many rows of a scan of segments, or of a scan of rows.
  constexpr double sealedRowsForLookup = 2000;
  constexpr double rowsForLookup = 100;
  std::vector<ExprPtr> runtimeFilter;
  double lookups = 0;
  for (std::size_t i = 0; i < planned.keys.size(); ++i) {
    const std::optional<SlotId> slot = comparedSlot(*probe.keys[i].expression);
    if (!slot || planned.keys[i].matchesNull) continue;
    planned.keys[i].runtimeFilter = runtimeFilterCount_;
    runtimeFilter.push_back(makeExpr(expr::InRuntimeFilter{runtimeFilterCount_++}, TypeId::Boolean,
                                     {probe.keys[i].expression}));
    const RowEstimator::ColumnEstimate column = estimator_.estimateColumn(probe.rows, *slot);
    lookups = std::max(lookups,
                       column.sourceRows / (column.isSealed ? sealedRowsForLookup : rowsForLookup));
  }
  planned.maxListedKeys = static_cast<std::size_t>(std::clamp(lookups, 16.0, 100'000.0));
  if (!runtimeFilter.empty()) probe.rows = pushFilters(probe.rows, std::move(runtimeFilter));
}

Planned Planner::planKind(const logical::Join& join, const Requirements& required) {
  JoinSide probe{join.buildsLeft ? join.right : join.left};
  JoinSide build{join.buildsLeft ? join.left : join.right};
  const std::set<SlotId> probeSlots = logical::slotSetOf(*probe.rows);
  const std::set<SlotId> buildSlots = logical::slotSetOf(*build.rows);

  plan::Join planned{.mark = join.mark};
  chooseRows(join, planned);
  Requirements needed{required.slots};
  std::vector<ExprPtr> probeTerms;
  std::vector<ExprPtr> pairTerms;
  for (const ExprPtr& term : conjunctsOf(join.condition)) {
    if (const std::optional<KeyPair> pair = asKeyPair(term, probeSlots, buildSlots)) {
      probe.keys.push_back({ids_.newSlot(), pair->one});
      build.keys.push_back({ids_.newSlot(), pair->other});
      planned.keys.push_back({pair->matchesNull});
      continue;
    }
    const bool isOnProbe =
        term->dependence != Dependence::Volatile && logical::readsOnly(*term, probeSlots);
    (isOnProbe ? probeTerms : pairTerms).push_back(term);
    needed.addSlotsOf(*term);
  }
  if (!probeTerms.empty()) planned.probeCondition = makeAnd(std::move(probeTerms));
  if (!pairTerms.empty()) planned.condition = makeAnd(std::move(pairTerms));

  // A merge join runs on one thread, so it is worthwhile only if a hash table might not fit in
  // memory.
  constexpr double bytesInRow = 100;
  const bool isLarge = join.buildRows * bytesInRow > static_cast<double>(options_.memoryBytes) / 3;
  planned.isMerge =
      !planned.keys.empty() &&
      (join.isMergeHinted || (isLarge && comesInKeyOrder(probe) && comesInKeyOrder(build)));
  if (join.pushesRuntimeFilters && !planned.isMerge && planned.probeRows <= JoinRows::Matched)
    pushRuntimeFilters(planned, probe);
  planned.probe = planSide(probe, needed.slots, planned.isMerge);
  planned.build = planSide(build, needed.slots, planned.isMerge);
  planned.description = describe(join, planned);

  std::vector<Slot> output = planned.probe->output;
  output.insert(output.end(), planned.build->output.begin(), planned.build->output.end());
  if (join.kind == JoinKind::Mark) output.push_back({join.mark, TypeId::Boolean});
  std::erase_if(output, [&](const Slot& slot) { return !required.slots.contains(slot.id); });
  return {plan::makeNode(std::move(planned), std::move(output))};
}

}  // namespace bennu
