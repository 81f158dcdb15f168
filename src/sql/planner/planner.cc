#include "sql/planner/planner.h"

#include <algorithm>

#include "base/common/overloaded.h"
#include "sql/optimizer/aggregate_rewrites.h"
#include "sql/optimizer/decorrelation.h"
#include "sql/optimizer/filter_pushdown.h"
#include "sql/optimizer/join_order.h"
#include "sql/optimizer/shared_queries.h"
#include "sql/planner/plan_building.h"
#include "sql/planner/stream_positions.h"
#include "sql/planner/tree_planner.h"

namespace bennu {

plan::Statement planStatement(BindContext& context, const CatalogVersion& version,
                              const logical::NodePtr& root, std::span<const SlotId> slots,
                              const PlannerOptions& options) {
  // The main query and the init plans are decorrelated as one tree, so that the materialized
  // subqueries that they share stay shared.
  logical::Union queries{.inputs = {{root, {slots.begin(), slots.end()}}}};
  for (const InitPlan& initPlan : context.initPlans) queries.inputs.push_back(initPlan.row);
  RowEstimator estimator(version);
  queries = shareCommonTables(std::move(queries), estimator);
  std::vector<std::size_t> firstParameters;
  for (std::size_t i = 1; i < queries.inputs.size(); ++i) {
    if (queries.inputs[i].node) firstParameters.push_back(context.initPlans[i - 1].firstParameter);
  }
  std::erase_if(queries.inputs, [](const logical::Columns& query) { return !query.node; });
  Planner planner(context.ids, estimator, options);
  const logical::NodePtr all =
      decorrelate(context, logical::makeNode(std::move(queries)),
                  [&](const logical::Apply& apply) { return planner.shouldApply(apply); });

  const auto rewritten = [&](const logical::NodePtr& node) {
    return rewriteAggregates(
        context, estimator,
        orderJoins(guardStreamPositions(context, version, pushFilters(node)), estimator));
  };
  const std::vector<logical::Columns>& parts = all->as<logical::Union>()->inputs;

  plan::Statement statement{
      planner.plan(*rewritten(parts[0].node), {.slots = {slots.begin(), slots.end()}}).node};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    statement.initPlans.push_back(
        {planner.planColumns({rewritten(parts[i].node), parts[i].slots}), firstParameters[i - 1]});
  }
  // Materialized subqueries are planned from the highest id down, so that each is planned after all
  // of its readers.
  for (auto& requirements = planner.materializedRequirements(); !requirements.empty();) {
    const MaterializedRequirements required =
        std::move(requirements.extract(std::prev(requirements.end())).mapped());
    const logical::NodePtr& definition = required.rows->definition.node;
    statement.shared[required.rows->id] = {
        planner.planColumns(
            {rewritten(definition), {required.slots.begin(), required.slots.end()}}),
        !definition->outerRecursions.empty()};
  }
  statement.runtimeFilterCount = planner.runtimeFilterCount();
  statement.assumedSizes = estimator.assumedSizes();
  return statement;
}

bool needsReplanning(const plan::Statement& plan, const CatalogVersion& version) {
  return std::ranges::any_of(plan.assumedSizes, [&](const AssumedSize& assumed) {
    constexpr double fewRows = 100;
    constexpr double factor = 4;
    const double ratio =
        (static_cast<double>(version.store(assumed.table->layout).estimateRows()) + fewRows) /
        (assumed.rows + fewRows);
    return ratio > factor || ratio < 1 / factor;
  });
}

bool readsOneRowAtMost(const plan::Node& root) {
  return std::visit(Overloaded{[](const plan::Scan& scan) {
                                 if (!scan.table->hasStore()) return scan.table->is<SystemTable>();
                                 return !scan.index && !scan.access.wholeKey.empty();
                               },
                               [](const plan::Values&) { return true; },
                               [](const plan::Lookup&) { return false; },
                               [](const plan::Apply&) { return false; },
                               [](const plan::Unnest&) { return false; },
                               [](const auto& kind) {
                                 if constexpr (requires { kind.input; })
                                   return readsOneRowAtMost(*kind.input);
                                 return false;
                               }},
                    root.kind);
}

}  // namespace bennu
