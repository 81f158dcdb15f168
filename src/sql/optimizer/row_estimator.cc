#include "sql/optimizer/row_estimator.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/common/overloaded.h"
#include "base/types/array_value.h"
#include "sql/logical/logical_tree.h"
#include "sql/optimizer/predicates.h"
#include "sql/optimizer/sample_estimates.h"

namespace bennu {
namespace {

using namespace logical;
using ColumnEstimate = RowEstimator::ColumnEstimate;

// These defaults apply when there are no better statistics.
constexpr double equalitySelectivity = 0.02;
constexpr double defaultSelectivity = 0.3;
constexpr double rowsInGroup = 10;
constexpr double rowsWithoutStore = 1000;
constexpr double rowsOfRecursionStep = 10;

// Estimates the number of elements in a list of an Unnest.
double lengthOf(const Expr& list) {
  const auto* constant = list.as<expr::Constant>();
  if (!constant || constant->value.isNull()) return rowsInGroup;
  const auto count =
      list.type.isArray()
          ? std::ssize(arrays::split(constant->value.as<std::string_view>(), list.type))
          : constant->value.as<std::int64_t>();
  return std::max(static_cast<double>(count), 1.0);
}

bool has(const NodePtr& node, SlotId slot) {
  return std::ranges::find(node->output, slot, &Slot::id) != node->output.end();
}

double presentFractionOf(const ColumnEstimate& column) {
  return column.statistics ? 1 - column.statistics->nullFraction : 1;
}

bool coverKey(std::span<const ColumnEstimate> columns) {
  const Get* get = columns.front().get;
  return get && std::ranges::all_of(get->table->layout.key, [&](const KeyPart& part) {
           return std::ranges::any_of(columns, [&](const ColumnEstimate& each) {
             return each.get == get && each.column == part.column;
           });
         });
}

}  // namespace

double RowEstimator::rowsOf(const NodePtr& node) {
  if (const auto known = rows_.find(node); known != rows_.end()) return known->second;
  const double rows = std::clamp(estimate(node), 1.0, 1e30);
  return rows_[node] = rows;
}

const RowEstimator::TableEntry& RowEstimator::entryOf(const TablePtr& table) {
  TableEntry& entry = tables_[table->id];
  if (entry.size.table) return entry;
  Store& store = version_.store(table->layout);
  entry = {{table, static_cast<double>(store.estimateRows())},
           table->hasRowStore() ? store.statistics() : nullptr};
  return entry;
}

double RowEstimator::estimate(const NodePtr& node) {
  return std::visit(
      Overloaded{[&](const Get& get) {
                   return get.table->hasStore() ? entryOf(get.table).size.rows : rowsWithoutStore;
                 },
                 [](const Values& values) { return static_cast<double>(values.rows.size()); },
                 [&](const Filter& filter) {
                   return rowsOf(filter.input) *
                          (filter.input->as<Get>()
                               ? tableFilterOf(node).selectivity
                               : selectivityOf(*filter.condition, {&filter.input, 1}));
                 },
                 [&](const Aggregate& aggregate) {
                   return groupsOf(aggregate.keys, aggregate.input, rowsOf(aggregate.input));
                 },
                 [&](const Join& join) { return estimate(join); },
                 [&](const Limit& limit) {
                   if (!limit.limit) return rowsOf(limit.input);
                   const auto* count = limit.limit->as<expr::Constant>();
                   constexpr double usualLimit = 100;
                   return std::min(
                       rowsOf(limit.input),
                       count ? static_cast<double>(count->value.as<std::int64_t>()) : usualLimit);
                 },
                 [&](const Union& all) {
                   double rows = 0;
                   for (const Columns& input : all.inputs) rows += rowsOf(input.node);
                   return rows;
                 },
                 [&](const MaterializedScan& read) { return rowsOf(read.rows->definition.node); },
                 [&](const Recursive& recursive) {
                   return rowsOf(recursive.anchor.node) * rowsOfRecursionStep;
                 },
                 [&](const Unnest& unnest) {
                   return rowsOf(unnest.input) * lengthOf(*unnest.lists.front().elements);
                 },
                 [](const WorkTableScan&) { return rowsOfRecursionStep; },
                 [](const SuppliedRows& rows) {
                   return rows.supplier ? rows.supplier->estimatedRows : rowsWithoutStore;
                 },
                 [&](const auto& other) { return rowsOf(other.input); }},
      node->kind);
}

double RowEstimator::estimate(const Join& join) {
  const double left = rowsOf(join.left);
  const double right = rowsOf(join.right);
  const std::set<SlotId> leftSlots = slotSetOf(*join.left);
  const std::set<SlotId> rightSlots = slotSetOf(*join.right);
  std::vector<ExprPtr> keys;
  double pairs = left * right;
  for (const ExprPtr& term : conjunctsOf(join.condition)) {
    if (asKeyPair(term, leftSlots, rightSlots)) {
      keys.push_back(term);
    } else {
      pairs *= selectivityOf(*term, std::array{join.left, join.right});
    }
  }
  pairs *= selectivityOfKeys(keys, join.left, join.right);
  switch (join.kind) {
    case JoinKind::Inner: return pairs;
    case JoinKind::Left: return std::max(pairs, left);
    case JoinKind::Full: return std::max({pairs, left, right});
    case JoinKind::Semi: return std::min(pairs, left);
    case JoinKind::Anti: return left * std::max(std::exp(-pairs / left), defaultSelectivity);
    default: return left;
  }
}

// The keys that come from one table have no more combinations than that table has rows.
double RowEstimator::groupsOf(std::span<const Computed> keys, const NodePtr& input, double rows) {
  std::map<const Get*, double> ofTable;
  for (const Computed& key : keys) {
    const ColumnEstimate column = estimateColumn(*key.expression, {&input, 1});
    double& combinations = ofTable.try_emplace(column.get, 1).first->second;
    combinations *= column.distinct.value_or(std::max(rows / rowsInGroup, 1.0));
    combinations =
        std::min(combinations,
                 column.get ? std::max(column.sourceRows * column.filterSelectivity, 1.0) : 1e30);
  }
  double possible = 1;
  for (const auto& [get, combinations] : ofTable)
    possible = std::min(possible * combinations, 1e30);
  return std::max(std::min(possible, rows), 1.0);
}

const RowEstimator::TableFilter& RowEstimator::tableFilterOf(const NodePtr& filter) {
  const auto [known, isNew] = tableFilters_.try_emplace(filter);
  TableFilter& result = known->second;
  if (!isNew) return result;
  const auto& [input, condition] = *filter->as<Filter>();
  SampleFilter sample([&](SlotId slot) { return estimateColumn(input, slot).statistics; });
  double byFormula = 1;
  double ofSampled = 1;
  for (const ExprPtr& term : conjunctsOf(condition)) {
    (sample.apply(term) ? ofSampled : byFormula) *= selectivityOf(*term, {&input, 1});
  }
  if (sample.size() > 0) {
    // If no row of the sample passes, all that is known is that few rows do.
    const auto size = static_cast<double>(sample.size());
    ofSampled = sample.passing().empty() ? std::min(ofSampled, 0.5 / size)
                                         : static_cast<double>(sample.passing().size()) / size;

    result.passing = sample.passing();
  }
  result.selectivity = byFormula * ofSampled;
  return result;
}

std::optional<double> RowEstimator::distinctByKeys(const Table& table, ColumnId column,
                                                   double rows) const {
  if (!table.hasStore()) return std::nullopt;
  for (const Index& index : table.indexes) {
    if (index.isUnique && index.indexedColumns == 1 && index.layout.key.front().column == column)
      return rows;
  }
  for (const RowLayout* layout : table.completeLayouts()) {
    if (layout->key.front().column != column) continue;
    if (layout->key.size() == 1) return rows;
    const Guideposts::Summary summary = version_.store(*layout).guideposts()->summary();
    if (summary.leadingValues > 0)
      return std::min(static_cast<double>(summary.leadingValues), rows);
  }
  return std::nullopt;
}

ColumnEstimate RowEstimator::estimateColumn(const Get& get, SlotId slot, double rows) {
  ColumnEstimate estimate{
      .sourceRows = rows,
      .get = &get,
      .column = std::ranges::find(get.columns, slot, &ColumnSlot::slot)->column};
  if (!get.table->hasStore()) return estimate;
  estimate.distinct = distinctByKeys(*get.table, estimate.column, rows);
  const std::shared_ptr<TableStatistics>& statistics = entryOf(get.table).statistics;
  if (!statistics || !get.table->layout.holds(estimate.column)) return estimate;
  estimate.statistics = statistics->of(*get.table, estimate.column);
  estimate.isSealed = statistics->isSealed();
  if (estimate.statistics && estimate.distinct != rows)
    estimate.distinct = std::min(estimate.statistics->distinct, rows);
  return estimate;
}

ColumnEstimate RowEstimator::estimateColumn(const NodePtr& node, SlotId slot) {
  const auto through = [&](std::span<const Computed> computed, const NodePtr& input) {
    const auto found = std::ranges::find(computed, slot, &Computed::slot);
    return found == computed.end() ? ColumnEstimate{rowsOf(node)}
                                   : estimateColumn(*found->expression, {&input, 1});
  };
  const auto at = [&](std::span<const Slot> slots, const Columns& source) {
    return estimateColumn(source.node,
                          source.slots[std::ranges::find(slots, slot, &Slot::id) - slots.begin()]);
  };
  if (!has(node, slot)) return {rowsOf(node)};
  return std::visit(
      Overloaded{
          [&](const Get& get) { return estimateColumn(get, slot, rowsOf(node)); },
          [&](const Filter& filter) {
            ColumnEstimate column = estimateColumn(filter.input, slot);
            if (!filter.input->as<Get>()) return column;
            const TableFilter& known = tableFilterOf(node);
            column.passing = known.passing ? &*known.passing : nullptr;
            column.filterSelectivity = known.selectivity;
            return column;
          },
          [&](const Project& project) { return through(project.outputs, project.input); },
          [&](const Aggregate& aggregate) { return through(aggregate.keys, aggregate.input); },
          [&](const Join& join) {
            return estimateColumn(has(join.left, slot) ? join.left : join.right, slot);
          },
          [&](const MaterializedScan& read) { return at(read.slots, read.rows->definition); },
          [&](const Union& all) { return at(all.slots, all.inputs.front()); },
          [&](const auto& other) {
            if constexpr (requires { other.input; }) return estimateColumn(other.input, slot);
            return ColumnEstimate{rowsOf(node)};
          }},
      node->kind);
}

ColumnEstimate RowEstimator::estimateColumn(const Expr& value, Inputs inputs) {
  if (value.isFixed()) return {.distinct = 1};
  for (const NodePtr& input : inputs) {
    if (!value.soleSlot || !has(input, *value.soleSlot)) continue;
    const ColumnEstimate column = estimateColumn(input, *value.soleSlot);
    if (comparedSlot(value)) return column;
    // A function of a column has at most as many values as the column.
    return {column.sourceRows, value.type.id == TypeId::Boolean ? 2 : column.distinct};
  }
  return {rowsOf(inputs.front())};
}

double RowEstimator::selectivityOf(const Expr& term, Inputs inputs) {
  const std::vector<ExprPtr>& arguments = term.arguments;
  if (term.isFixed()) return isKnownToFail(term) ? 0 : 1;
  if (term.as<expr::InRuntimeFilter>()) return 1;
  if (term.as<expr::Not>())
    return std::max(1 - selectivityOf(*arguments[0], inputs), defaultSelectivity);
  if (term.as<expr::And>() || term.as<expr::Or>()) {
    double selectivity = term.as<expr::And>() ? 1 : 0;
    for (const ExprPtr& each : arguments) {
      selectivity = term.as<expr::And>() ? selectivity * selectivityOf(*each, inputs)
                                         : selectivity + selectivityOf(*each, inputs);
    }
    return std::min(selectivity, 1.0);
  }
  if (const auto* compare = term.as<expr::Compare>();
      compare && compare->comparison == Comparison::NotEqual)
    return std::max(1 - selectivityOfEquality(term, inputs), defaultSelectivity);
  return isEquality(term) || term.as<expr::In>() ? selectivityOfEquality(term, inputs)
                                                 : defaultSelectivity;
}

double RowEstimator::selectivityOfEquality(const Expr& term, Inputs inputs) {
  const std::vector<ExprPtr>& arguments = term.arguments;
  const ColumnEstimate one = estimateColumn(*arguments[0], inputs);
  if (arguments[1]->isFixed()) {
    const double selectivity =
        one.distinct ? 1 / *one.distinct : std::max(equalitySelectivity, 1 / one.sourceRows);
    return std::min(selectivity * static_cast<double>(arguments.size() - 1), 1.0);
  }

  // If neither side has a distinct count, the column of the smaller table is assumed to be unique.
  const ColumnEstimate other = estimateColumn(*arguments[1], inputs);
  if (!one.distinct && !other.distinct) return 1 / std::min(one.sourceRows, other.sourceRows);
  // Only the values that lie within the other side's range can match.
  const Overlap ofOne = overlapOf(one.statistics, one.passing, other.statistics);
  const Overlap ofOther = overlapOf(other.statistics, other.passing, one.statistics);
  const double distinct = std::max(
      {one.distinct.value_or(1) * ofOne.ofAll, other.distinct.value_or(1) * ofOther.ofAll, 1.0});
  return presentFractionOf(one) * presentFractionOf(other) * ofOne.ofPassing * ofOther.ofPassing /
         distinct;
}

double RowEstimator::selectivityOfKeys(std::span<const ExprPtr> equalities, const NodePtr& one,
                                       const NodePtr& other) {
  const std::array inputs{one, other};
  std::array<std::vector<ColumnEstimate>, 2> columns;
  double product = 1;
  double least = 1;
  for (const ExprPtr& term : equalities) {
    const double selectivity = selectivityOf(*term, inputs);
    if (equalities.size() == 1) return selectivity;
    product *= selectivity;
    least = std::min(least, selectivity);
    const bool isSwapped = !readsOnly(*term->arguments[0], slotSetOf(*one));
    for (const int side : {0, 1})
      columns[side].push_back(
          estimateColumn(*term->arguments[side ^ isSwapped], {&inputs[side], 1}));
  }
  if (equalities.empty()) return 1;

  // A row finds at most one match on a side whose key is covered. Otherwise, the keys have no more
  // combinations than the larger side has rows.
  double keyedRows = 0;
  double mostRows = 1;
  for (const int side : {0, 1}) {
    const bool isTable =
        (inputs[side]->as<Filter>() ? inputs[side]->as<Filter>()->input : inputs[side])
            ->as<Get>() != nullptr;
    if (coverKey(columns[side])) keyedRows = std::max(keyedRows, columns[side].front().sourceRows);
    mostRows =
        std::max(mostRows, isTable ? columns[side].front().sourceRows : rowsOf(inputs[side]));
  }
  return std::clamp(1 / (keyedRows > 0 ? keyedRows : mostRows), product, least);
}

std::vector<AssumedSize> RowEstimator::assumedSizes() const {
  std::vector<AssumedSize> sizes;
  for (const auto& [id, entry] : tables_) sizes.push_back(entry.size);
  return sizes;
}

}  // namespace bennu
