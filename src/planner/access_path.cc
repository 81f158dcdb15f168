#include "planner/access_path.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "planner/key_order.h"

namespace bennu {
namespace {

// One way to read a table.
struct Candidate {
  plan::Scan scan;
  bool isOrdered = false;
  bool isGrouped = false;
};

SlotId slotOf(const logical::Get& get, ColumnId column) {
  return std::ranges::lower_bound(get.columns, column, {}, &ColumnSlot::column)->slot;
}

Candidate consider(const logical::Get& get, const Index* index, std::span<const ExprPtr> terms,
                   const Demand& demand) {
  Candidate candidate{{.table = get.table, .index = index, .isSerial = get.hints.serial}};
  plan::Scan& scan = candidate.scan;
  const RowLayout& layout = scan.layout();
  std::vector<SlotId> keySlots;
  for (const KeyPart& part : layout.key) keySlots.push_back(slotOf(get, part.column));
  scan.access = planKeyAccess(terms, keySlots, get.hints);

  const KeyOrder order(layout.key, keySlots, terms);
  const std::optional<Direction> direction = order.directionFor(demand.order);
  candidate.isOrdered = !demand.order.empty() && direction &&
                        !(direction == Direction::Backward && get.hints.forwardScan);
  // Merging salt buckets costs more than hashing groups, unless it also saves a sort.
  candidate.isGrouped = !demand.grouping.empty() && order.groups(demand.grouping) &&
                        (layout.saltBuckets <= 1 || candidate.isOrdered);
  if (!demand.grouping.empty() && !candidate.isGrouped) candidate.isOrdered = false;

  scan.options = {.direction = candidate.isOrdered ? *direction : Direction::Forward,
                  .isOrdered = candidate.isOrdered || candidate.isGrouped,
                  .fillsCache = !get.hints.noCache,
                  .usesSegments = get.table->options.isColumnar && !get.hints.noColumnar};
  if (demand.order.empty() || candidate.isOrdered) scan.goal = demand.window;
  return candidate;
}

// Greater is better.
auto meritOf(const Candidate& candidate, const ScanHints& hints) {
  const KeyAccess& access = candidate.scan.access;
  const bool isIndex = candidate.scan.index != nullptr;
  return std::tuple(access.pointColumns == candidate.scan.layout().key.size(),
                    access.boundColumns > 0, candidate.isOrdered, access.pointColumns,
                    access.boundColumns, candidate.isGrouped, isIndex == hints.prefersIndex,
                    -std::ssize(candidate.scan.layout().values));
}

bool covers(const Index& index, const logical::Get& get, const Demand& demand) {
  return std::ranges::all_of(get.columns, [&](const ColumnSlot& column) {
    return !demand.slots.contains(column.slot) || index.layout.holds(column.column);
  });
}

Candidate choose(const logical::Get& get, std::span<const ExprPtr> terms, const Demand& demand,
                 const PlannerOptions& options) {
  Candidate best = consider(get, nullptr, terms, demand);
  if (get.hints.noIndex || !options.mayUseIndexes) return best;
  Demand withTerms = demand;
  for (const ExprPtr& term : terms) withTerms.addSlotsOf(*term);

  for (const std::string& name : get.hints.indexes) {
    const Index* index = get.table->findIndex(name);
    if (index && covers(*index, get, withTerms)) return consider(get, index, terms, demand);
  }
  for (const Index& index : get.table->indexes) {
    if (!covers(index, get, withTerms)) continue;
    Candidate candidate = consider(get, &index, terms, demand);
    if (meritOf(candidate, get.hints) > meritOf(best, get.hints)) best = std::move(candidate);
  }
  return best;
}

// Adds what a scan of segments needs: they are tested by their values, and not found by their keys.
void describeForSegments(plan::Scan& scan, const logical::Get& get) {
  Demand enforced;
  for (const ExprPtr& term : scan.access.enforced) enforced.addSlotsOf(*term);
  std::map<SlotId, std::vector<ExprPtr>> termsOfSlot;
  for (const ExprPtr& term : scan.access.residual) {
    Demand read;
    read.addSlotsOf(*term);
    for (const SlotId slot : read.slots) termsOfSlot[slot].push_back(term);
  }

  for (const ColumnSlot& column : get.columns) {
    if (enforced.slots.contains(column.slot)) scan.enforcedColumns.push_back(column);
    const auto terms = termsOfSlot.find(column.slot);
    if (terms == termsOfSlot.end()) continue;
    KeyPart part = boundsPartOf(get.table->column(column.column).type);
    part.column = column.column;
    KeyAccess access = planKeyAccess(terms->second, {&column.slot, 1}, {});
    if (access.boundColumns > 0)
      scan.valueConditions.push_back({{.key = {part}}, std::move(access)});
  }
}

plan::NodePtr planSystemScan(const logical::Get& get) {
  std::vector<Slot> output;
  for (const auto& [slot, column] : get.columns)
    output.push_back({slot, get.table->column(column).type});
  return plan::makeNode(plan::SystemScan{get.table}, std::move(output));
}

}  // namespace

plan::NodePtr planFilter(plan::NodePtr input, std::vector<ExprPtr> terms,
                         const std::set<SlotId>& slots) {
  if (terms.empty()) return input;
  std::vector<Slot> output = input->output;
  std::erase_if(output, [&](const Slot& slot) { return !slots.contains(slot.id); });
  return plan::makeNode(plan::Filter{std::move(input), makeAnd(std::move(terms))},
                        std::move(output));
}

Planned planAccess(const logical::Get& get, std::span<const ExprPtr> terms, const Demand& demand,
                   const PlannerOptions& options) {
  if (get.table->system) {
    return {planFilter(planSystemScan(get), {terms.begin(), terms.end()}, demand.slots)};
  }
  Candidate chosen = choose(get, terms, demand, options);
  if (chosen.scan.access.wholeKey.empty()) describeForSegments(chosen.scan, get);
  std::vector<ExprPtr> residual = chosen.scan.access.residual;
  Demand read = demand;
  for (const ExprPtr& term : residual) read.addSlotsOf(*term);

  std::vector<Slot> output;
  for (const ColumnSlot& column : get.columns) {
    if (!read.slots.contains(column.slot)) continue;
    chosen.scan.columns.push_back(column);
    output.push_back({column.slot, get.table->column(column.column).type});
  }
  plan::NodePtr scan = plan::makeNode(std::move(chosen.scan), std::move(output));
  return {planFilter(std::move(scan), std::move(residual), demand.slots), chosen.isOrdered,
          chosen.isGrouped};
}

}  // namespace bennu
