#include "sql/optimizer/row_estimator.h"

#include <algorithm>
#include <cmath>

#include "base/common/overloaded.h"
#include "sql/logical/logical_tree.h"
#include "sql/optimizer/join_order.h"

namespace bennu {
namespace {

using namespace logical;

// These defaults apply when there are no better statistics.
constexpr double equalitySelectivity = 0.02;
constexpr double defaultSelectivity = 0.3;
constexpr double rowsInGroup = 10;
constexpr double rowsWithoutStore = 1000;
constexpr double rowsOfRecursionStep = 10;

bool has(const NodePtr& node, SlotId slot) {
  return std::ranges::count(node->output, slot, &Slot::id) > 0;
}

}  // namespace

double RowEstimator::rowsOf(const NodePtr& node) {
  if (const auto known = rows_.find(node); known != rows_.end()) return known->second;
  const double rows = std::clamp(estimate(*node), 1.0, 1e30);
  return rows_[node] = rows;
}

double RowEstimator::estimate(const Node& node) {
  return std::visit(
      Overloaded{
          [&](const Get& get) {
            if (!get.table->hasStore()) return rowsWithoutStore;
            const auto rows = static_cast<double>(version_.store(get.table->layout).estimateRows());
            return tables_.try_emplace(get.table->id, get.table, rows).first->second.rows;
          },
          [](const Values& values) { return static_cast<double>(values.rows.size()); },
          [&](const Filter& filter) {
            return rowsOf(filter.input) * selectivityOf(*filter.condition, {&filter.input, 1});
          },
          [&](const Aggregate& aggregate) { return estimate(aggregate); },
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
          [](const WorkTableScan&) { return rowsOfRecursionStep; },
          [](const SuppliedRows&) { return rowsWithoutStore; },
          [&](const auto& other) { return rowsOf(other.input); }},
      node.kind);
}

double RowEstimator::estimate(const Join& join) {
  const double left = rowsOf(join.left);
  const double right = rowsOf(join.right);
  std::vector<double> selectivities;
  for (const ExprPtr& term : conjunctsOf(join.condition))
    selectivities.push_back(selectivityOf(*term, std::array{join.left, join.right}));
  const double pairs = left * right * jointSelectivity(std::move(selectivities));
  switch (join.kind) {
    case JoinKind::Inner: return pairs;
    case JoinKind::Left: return std::max(pairs, left);
    case JoinKind::Full: return std::max({pairs, left, right});
    case JoinKind::Semi: return std::min(pairs, left);
    default: return left;
  }
}

double RowEstimator::estimate(const Aggregate& aggregate) {
  const double rows = rowsOf(aggregate.input);
  double groups = 1;
  for (const Computed& key : aggregate.keys) {
    groups *= estimateColumn(*key.expression, {&aggregate.input, 1})
                  .distinct.value_or(std::max(rows / rowsInGroup, 1.0));
    groups = std::min(groups, rows);
  }
  return groups;
}

std::optional<double> RowEstimator::distinctIn(const Table& table, ColumnId column,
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

RowEstimator::ColumnEstimate RowEstimator::estimateColumn(const NodePtr& node, SlotId slot) {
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
          [&](const Get& get) {
            const ColumnId column = std::ranges::find(get.columns, slot, &ColumnSlot::slot)->column;
            return ColumnEstimate{rowsOf(node), distinctIn(*get.table, column, rowsOf(node))};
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

RowEstimator::ColumnEstimate RowEstimator::estimateColumn(const Expr& value,
                                                          std::span<const NodePtr> inputs) {
  for (const NodePtr& input : inputs) {
    if (!value.soleSlot || !has(input, *value.soleSlot)) continue;
    const ColumnEstimate columnEstimate = estimateColumn(input, *value.soleSlot);
    return comparedSlot(value) ? columnEstimate : ColumnEstimate{columnEstimate.sourceRows};
  }
  return {value.isFixed() ? 1 : rowsOf(inputs.front())};
}

double RowEstimator::selectivityOf(const Expr& term, std::span<const NodePtr> inputs) {
  const std::vector<ExprPtr>& arguments = term.arguments;
  if (term.isFixed() || term.as<expr::InRuntimeFilter>()) return 1;
  if (term.as<expr::Not>())
    return std::max(1 - selectivityOf(*arguments[0], inputs), defaultSelectivity);
  if (term.as<expr::And>() || term.as<expr::Or>()) {
    double selectivity = term.as<expr::And>() ? 1 : 0;
    for (const ExprPtr& each : arguments)
      selectivity = term.as<expr::And>() ? selectivity * selectivityOf(*each, inputs)
                                         : selectivity + selectivityOf(*each, inputs);
    return std::min(selectivity, 1.0);
  }
  if (!isEquality(term) && !term.as<expr::In>()) return defaultSelectivity;

  const ColumnEstimate one = estimateColumn(*arguments[0], inputs);
  if (arguments[1]->isFixed()) {
    const double selectivity =
        one.distinct ? 1 / *one.distinct : std::max(equalitySelectivity, 1 / one.sourceRows);
    return std::min(selectivity * static_cast<double>(arguments.size() - 1), 1.0);
  }
  // If neither side has a distinct count, the column of the smaller table is assumed to be unique.
  const ColumnEstimate other = estimateColumn(*arguments[1], inputs);
  if (!one.distinct && !other.distinct) return 1 / std::min(one.sourceRows, other.sourceRows);
  return 1 / std::max(one.distinct.value_or(1), other.distinct.value_or(1));
}

double RowEstimator::jointSelectivity(std::vector<double> selectivities) {
  std::ranges::sort(selectivities);
  double joint = 1;
  double weight = 1;
  for (const double selectivity : selectivities)
    joint *= std::pow(selectivity, std::exchange(weight, weight / 4));
  return joint;
}

std::vector<AssumedSize> RowEstimator::assumedSizes() const {
  std::vector<AssumedSize> sizes;
  for (const auto& [id, size] : tables_) sizes.push_back(size);
  return sizes;
}

}  // namespace bennu
