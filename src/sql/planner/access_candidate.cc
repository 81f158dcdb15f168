#include "sql/planner/access_candidate.h"

#include <algorithm>
#include <map>

#include "sql/planner/key_order.h"
#include "sql/planner/plan_building.h"

namespace bennu {
namespace {

// Returns the columns to read from `layout` in order to produce `slots`. A stored expression that
// the layout lacks is replaced by the columns that it is computed from.
std::vector<ColumnSlot> columnsFor(const IndexMatcher& matcher, const RowLayout& layout,
                                   const std::set<SlotId>& slots) {
  std::set<SlotId> read;
  for (const SlotId slot : slots) {
    const Column& column = matcher.columnIn(slot);
    if (column.storedExpression && !layout.holds(column.id)) {
      read = slotsOf(std::array{matcher.expandIndexedExpressions(matcher.read(column))},
                     std::move(read));
    } else {
      read.insert(slot);
    }
  }
  std::vector<ColumnSlot> columns;
  for (const SlotId slot : read) columns.push_back({slot, matcher.columnIn(slot).id});
  return columns;
}

bool holdsAll(const IndexMatcher& matcher, const RowLayout& layout, const std::set<SlotId>& slots) {
  if (&layout == &matcher.get().table->layout) return true;
  return std::ranges::all_of(columnsFor(matcher, layout, slots),
                             [&](const ColumnSlot& each) { return layout.holds(each.column); });
}

std::vector<Slot> outputOf(const Table& table, std::span<const ColumnSlot> columns) {
  std::vector<Slot> output;
  for (const auto& [slot, column] : columns) output.push_back({slot, table.column(column).type});
  return output;
}

// Filters `input` by `terms`, and then computes the stored expressions among `slots` that `input`
// lacks. `kept` is passed on too.
plan::NodePtr finish(const IndexMatcher& matcher, plan::NodePtr input, std::vector<ExprPtr> terms,
                     const std::set<SlotId>& slots, const std::optional<Slot>& kept = {}) {
  std::vector<ExprPtr> expressions;
  std::vector<Slot> output;
  bool computes = false;
  for (const SlotId slot : slots) {
    const ExprPtr column = matcher.read(matcher.columnIn(slot));
    const bool isRead = std::ranges::count(input->output, slot, &Slot::id) > 0;
    expressions.push_back(isRead ? column : matcher.expandIndexedExpressions(column));
    output.push_back({slot, column->type});
    computes |= !isRead;
  }
  if (kept) {
    expressions.push_back(makeExpr(expr::Column{kept->id}, kept->type));
    output.push_back(*kept);
  }
  plan::NodePtr filtered = planFilter(std::move(input), std::move(terms), slotsOf(expressions));
  if (!computes) return filtered;
  return plan::makeNode(plan::Project{std::move(filtered), std::move(expressions)},
                        std::move(output));
}

plan::ValueCondition conditionOn(const Column& column, SlotId slot,
                                 std::span<const ExprPtr> terms) {
  KeyPart part = boundsPartOf(column.type);
  part.column = column.id;
  return {{.key = {part}}, planKeyAccess(terms, {&slot, 1}, {})};
}

// Returns the conditions that are worth testing within the scan. Terms on the same columns make one
// condition, because the two bounds of a range may drop many rows only together.
std::vector<ExprPtr> earlyFiltersOf(const plan::Scan& scan, std::span<const ExprPtr> terms) {
  std::set<SlotId> scanned;
  for (const ColumnSlot& column : scan.columns) scanned.insert(column.slot);
  std::vector<ExprPtr> filters;
  std::map<std::set<SlotId>, std::vector<ExprPtr>> termsOfSlots;
  for (const ExprPtr& term : terms) {
    const std::set<SlotId> slots = slotsOf({&term, 1});
    if (slots.empty() || !std::ranges::includes(scanned, slots) || !isRepeatable(*term)) continue;
    if (term->as<expr::InRuntimeFilter>()) {
      filters.push_back(term);
    } else if (slots != scanned) {
      termsOfSlots[slots].push_back(term);
    }
  }
  for (auto& [slots, its] : termsOfSlots) filters.push_back(makeAnd(std::move(its)));
  return filters;
}

// Adds the conditions that a scan of segments needs, because it selects rows by testing column
// values and not by seeking to keys. `given` holds the slots that are needed after the filter.
void describeForSegments(const IndexMatcher& matcher, plan::Scan& scan,
                         std::span<const ExprPtr> terms, const std::set<SlotId>& given) {
  for (const SlotId slot : slotsOf(scan.access.enforced)) {
    scan.enforcedColumns.push_back({slot, matcher.columnIn(slot).id});
  }
  scan.earlyFilters = earlyFiltersOf(scan, terms);
  std::map<SlotId, std::vector<ExprPtr>> termsOfSlot;
  for (const ExprPtr& term : terms) {
    for (const SlotId slot : slotsOf({&term, 1})) termsOfSlot[slot].push_back(term);
  }
  // A stored expression that is computed above the scan needs the columns that it reads.
  std::set<SlotId> needed;
  for (const ColumnSlot& column : columnsFor(matcher, scan.layout(), given))
    needed.insert(column.slot);
  for (const auto& [slot, its] : termsOfSlot) {
    const Column& column = matcher.columnIn(slot);
    plan::ValueCondition condition = conditionOn(column, slot, its);
    // A chunk's zone map has exact bounds only for integers and dates.
    condition.isOnlyUse = condition.access.residual.empty() && !needed.contains(slot) &&
                          column.type.physical() == Physical::Int64 &&
                          !scan.layout().keyPosition(column.id);
    if (condition.access.boundColumns > 0) scan.valueConditions.push_back(std::move(condition));
  }
}

// Returns whether the scan should return its rows in key order. Parquet files are read in no
// particular order. A merge holds a row group of each archive that it reads, which is worthwhile
// only if the scan will end early.
bool canProvideOrder(const plan::Scan& scan, const Requirements& required) {
  const RowLayout& layout = scan.layout();
  if (!scan.table->hasRowStore()) return false;
  return scan.index || !layout.ranges || !layout.ranges->hasArchive() ||
         hasDisjointBuckets(layout) || required.limitOffset.limit || scan.access.pointColumns > 0 ||
         (scan.rangeCondition && scan.rangeCondition->access.pointColumns > 0);
}

void setOrder(Candidate& candidate, const KeyOrder& order, const Requirements& required,
              const ScanHints& hints) {
  plan::Scan& scan = candidate.scan;
  const std::optional<Direction> direction = order.directionFor(required.order);
  candidate.isOrdered = !required.order.empty() && direction && canProvideOrder(scan, required) &&
                        !(direction == Direction::Backward && hints.forwardScan);
  // Merging salt buckets costs more than hashing groups, unless it also saves a sort.
  candidate.isGrouped = !required.grouping.empty() && order.groups(required.grouping) &&
                        scan.table->hasRowStore() &&
                        (hasDisjointBuckets(scan.layout()) || candidate.isOrdered);
  if (!required.grouping.empty() && !candidate.isGrouped) candidate.isOrdered = false;
  scan.options = {.direction = candidate.isOrdered ? *direction : Direction::Forward,
                  .isOrdered = candidate.isOrdered || candidate.isGrouped,
                  .fillsCache = !hints.noCache,
                  .usesSegments = scan.table->options.isColumnar && !hints.noColumnar};
  if (required.order.empty() || candidate.isOrdered) scan.goal = required.limitOffset;
}

}  // namespace

bool Candidate::isLookup() const {
  const Index* index = scan.index;
  if (scan.access.pointColumns == scan.layout().key.size()) return true;
  // IS NULL also counts as a point, but any number of rows can be NULL in a unique index.
  const auto hasNoNull = [](const KeyCondition& part) {
    return part.kind != KeyCondition::Kind::IsNull;
  };
  return index && index->isUnique && scan.access.pointColumns >= index->indexedColumns &&
         std::ranges::all_of(scan.access.condition.parts, hasNoNull);
}

Candidate makeCandidate(const IndexMatcher& matcher, const Index* index,
                        std::span<const ExprPtr> terms, const Requirements& required, bool skips) {
  const logical::Get& get = matcher.get();
  Candidate candidate{{.table = get.table, .index = index, .isSerial = get.hints.serial}};
  const RowLayout& layout = candidate.scan.layout();
  std::vector<SlotId> keySlots;
  for (const KeyPart& part : layout.key) keySlots.push_back(matcher.slotOf(part.column));
  std::vector<ExprPtr> ownTerms;
  for (const ExprPtr& term : terms) {
    if (ExprPtr own = index ? matcher.termOn(*index, term) : term)
      ownTerms.push_back(std::move(own));
  }

  ScanHints hints = get.hints;
  // In a table of files, a condition on any partition column can rule files out.
  hints.skipScan |= skips || !get.table->hasRowStore();
  hints.rangeScan &= get.table->hasRowStore();
  candidate.scan.access = planKeyAccess(ownTerms, keySlots, hints);
  if (layout.ranges) {
    const SlotId slot = matcher.slotOf(layout.ranges->column);
    candidate.scan.rangeCondition = conditionOn(matcher.columnIn(slot), slot, ownTerms);
  }
  for (const ExprPtr& term : candidate.scan.access.residual) {
    if (holdsAll(matcher, layout, slotsOf({&term, 1}))) {
      candidate.termsOnScan.push_back(term);
    } else {
      candidate.termsOnRows.push_back(matcher.expandIndexedExpressions(term));
    }
  }
  candidate.looksUp = !candidate.termsOnRows.empty() || !holdsAll(matcher, layout, required.slots);
  setOrder(candidate, KeyOrder(layout.key, keySlots, ownTerms), required, hints);
  return candidate;
}

std::set<SlotId> keySlotsOf(const IndexMatcher& matcher) {
  std::set<SlotId> slots;
  for (const KeyPart& part : matcher.get().table->layout.key)
    slots.insert(matcher.slotOf(part.column));
  return slots;
}

plan::NodePtr planCandidate(const IndexMatcher& matcher, Candidate candidate,
                            const std::set<SlotId>& slots) {
  plan::Scan& scan = candidate.scan;
  const std::set<SlotId> given = candidate.looksUp ? keySlotsOf(matcher) : slots;
  scan.columns = columnsFor(matcher, scan.layout(), slotsOf(candidate.termsOnScan, given));
  if (scan.access.wholeKey.empty())
    describeForSegments(matcher, scan, candidate.termsOnScan, given);
  std::vector<Slot> output = outputOf(*scan.table, scan.columns);
  plan::NodePtr node = finish(matcher, plan::makeNode(std::move(scan), std::move(output)),
                              std::move(candidate.termsOnScan), given);
  if (!candidate.looksUp) return node;
  return planLookup(matcher, std::move(node), std::move(candidate.termsOnRows), slots);
}

plan::NodePtr planLookup(const IndexMatcher& matcher, plan::NodePtr keys,
                         std::vector<ExprPtr> terms, const std::set<SlotId>& slots,
                         const std::optional<Slot>& kept) {
  const TablePtr& table = matcher.get().table;
  plan::Lookup lookup{.input = std::move(keys),
                      .table = table,
                      .columns = columnsFor(matcher, table->layout, slotsOf(terms, slots))};
  for (const KeyPart& part : table->layout.key) lookup.key.push_back(matcher.slotOf(part.column));
  std::vector<Slot> output = outputOf(*table, lookup.columns);
  if (kept) {
    lookup.kept.push_back(kept->id);
    output.push_back(*kept);
  }
  return finish(matcher, plan::makeNode(std::move(lookup), std::move(output)), std::move(terms),
                slots, kept);
}

std::set<SlotId> slotsOf(std::span<const ExprPtr> terms, std::set<SlotId> slots) {
  for (const ExprPtr& term : terms) {
    forEachColumn(*term, [&](const expr::Column& column) { slots.insert(column.slot); });
  }
  return slots;
}

}  // namespace bennu
