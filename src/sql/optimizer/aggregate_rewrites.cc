#include "sql/optimizer/aggregate_rewrites.h"

#include <algorithm>
#include <map>

#include "base/expr/expr_text.h"
#include "base/types/representation.h"
#include "sql/binder/aggregate_calls.h"
#include "sql/binder/partial_aggregates.h"
#include "sql/binder/typing.h"
#include "sql/logical/logical_tree.h"
#include "sql/optimizer/join_order.h"
#include "sql/optimizer/predicates.h"

namespace bennu {
namespace {

using namespace logical;

// Returns the aggregate as it would be written over the input of the projections below it.
Aggregate belowProjections(Aggregate aggregate) {
  while (const auto* project = aggregate.input->as<Project>()) {
    const auto isCopy = [](const Computed& output) {
      return output.expression->isFixed() || comparedSlot(*output.expression);
    };
    if (!std::ranges::all_of(project->outputs, isCopy)) break;
    for (Computed& key : aggregate.keys) key.expression = inlined(key.expression, project->outputs);
    for (AggregateCall& call : aggregate.calls) {
      for (ExprPtr& argument : call.arguments) argument = inlined(argument, project->outputs);
    }
    aggregate.input = NodePtr(project->input);
  }
  return aggregate;
}

// The first stage also sees the rows that the join drops, so its arguments must not fail on them.
bool isSafeForAnyRow(const Expr& value) {
  if (const auto* call = value.as<expr::Call>(); call && !value.isFixed()) {
    const std::string& name = call->function->info.name;
    if ((name != "+" && name != "-" && name != "*") || !value.type.isNumber() ||
        value.type.isIntegral())
      return false;
  }
  return !rejectsSomeValues(value) && std::ranges::all_of(value.arguments, [](const ExprPtr& each) {
    return isSafeForAnyRow(*each);
  });
}

// Returns whether the calls can be computed from the rows of `side` before it is joined. A side
// that is padded with NULLs also needs calls that ignore those rows.
bool canComputeOn(const Aggregate& aggregate, const std::set<SlotId>& side, bool isPadded) {
  return std::ranges::all_of(aggregate.calls, [&](const AggregateCall& call) {
    if (isPadded && (call.arguments.empty() || !call.arguments[0]->as<expr::Column>()))
      return false;
    return std::ranges::all_of(call.arguments, [&](const ExprPtr& argument) {
      return readsOnly(*argument, side) && isSafeForAnyRow(*argument);
    });
  });
}

// Returns the columns of `side` that the join or the final grouping reads, or none if they cannot
// be keys.
std::vector<Computed> keysToKeep(const Aggregate& aggregate, const Join& join,
                                 const NodePtr& side) {
  std::map<SlotId, std::string> read;
  const auto note = [&](const expr::Column& column) { read.emplace(column.slot, column.name); };
  if (join.condition) forEachColumn(*join.condition, note);
  for (const Computed& key : aggregate.keys) forEachColumn(*key.expression, note);
  std::vector<Computed> keys;
  for (const Slot& slot : side->output) {
    if (!read.contains(slot.id)) continue;
    if (hasSeveralRepresentations(slot.type) || slot.type.id == TypeId::Json) return {};
    keys.push_back({slot.id, readOf(slot, read.at(slot.id))});
  }
  return keys;
}

// Returns the keys of `aggregate`, followed by `results`.
NodePtr withResults(Aggregate aggregate, const std::vector<Computed>& results) {
  Project project;
  for (const auto& [slot, key] : aggregate.keys)
    project.outputs.push_back({slot, readOf({slot, key->type}, describeExpr(*key))});
  std::ranges::copy(results, std::back_inserter(project.outputs));
  project.input = makeNode(std::move(aggregate));
  return makeNode(std::move(project));
}

// Returns x if `value` is x + c, where both are integers too small for the sum to overflow.
ExprPtr addendOf(const Expr& value) {
  const auto* call = value.as<expr::Call>();
  if (!call || call->function->info.name != "+" || !value.type.isIntegral() ||
      !comparedSlot(*value.arguments[0]))
    return nullptr;
  const auto* constant = value.arguments[1]->as<expr::Constant>();
  if (!constant || constant->value.isNull() ||
      !std::in_range<std::int32_t>(constant->value.as<std::int64_t>()))
    return nullptr;
  const ExprPtr& operand = value.arguments[0];
  const ExprPtr& column = operand->as<expr::Column>() ? operand : operand->arguments[0];
  return column->type.id != TypeId::BigInt ? column : nullptr;
}

class AggregateRewriter {
 public:
  AggregateRewriter(BindContext& context, RowEstimator& estimator)
      : context_(context), estimator_(estimator) {}

  NodePtr visit(const NodePtr& node) {
    if (node->depth == 1) return node;
    if (const auto* aggregate = node->as<Aggregate>(); aggregate && !node->isVolatile) {
      if (NodePtr rewritten = groupBelowJoin(belowProjections(*aggregate)))
        return keepingEstimate(std::move(rewritten), node);
      if (NodePtr rewritten = shareSums(*aggregate)) return rewritten;
      if (NodePtr rewritten = groupDistinctValues(*aggregate)) return rewritten;
    }
    Node::Kind kind = node->kind;
    bool hasChanged = false;
    forEachInput(kind, [&](NodePtr& input) {
      const NodePtr original = input;
      input = visit(original);
      hasChanged |= input != original;
    });
    return hasChanged ? keepingEstimate(makeNode(std::move(kind)), node) : node;
  }

 private:
  NodePtr keepingEstimate(NodePtr rewritten, const NodePtr& original) {
    estimator_.setRows(rewritten, estimator_.rowsOf(original));
    return rewritten;
  }

  // Returns null if the rewrite does not apply or does not pay.
  NodePtr groupBelowJoin(Aggregate aggregate) {
    const auto* original = aggregate.input->as<Join>();
    if (!original || original->kind > JoinKind::Left || original->isMergeHinted ||
        aggregate.calls.empty())
      return nullptr;
    Join join = *original;
    const bool isLeft = !join.buildsLeft;
    NodePtr& side = isLeft ? join.left : join.right;
    if (!canComputeOn(aggregate, slotSetOf(*side), join.kind == JoinKind::Left && !isLeft))
      return nullptr;
    const std::vector<Computed> keys = keysToKeep(aggregate, join, side);
    if (keys.empty() || !pays(aggregate, keys, side)) return nullptr;
    const std::optional<PartialAggregates> stages =
        PartialAggregates::split(context_, aggregate.calls);
    if (!stages) return nullptr;

    // If the join drops many rows, the side stays the probe side, so that it gets the runtime
    // filter.
    const bool isFiltered = estimator_.rowsOf(aggregate.input) < 0.75 * estimator_.rowsOf(side);
    NodePtr& other = isLeft ? join.right : join.left;
    other = visit(other);
    side = visit(makeNode(Aggregate{side, keys, stages->firstStage()}));
    if (!isFiltered) chooseBuildSide(join, estimator_);
    aggregate.input = makeNode(std::move(join));
    aggregate.calls = stages->merging(resultSlotsOf(stages->firstStage()));
    const std::vector<Computed> results = stages->results(resultSlotsOf(aggregate.calls));
    return withResults(std::move(aggregate), results);
  }

  // Runtime filters reduce the side to about the rows that the join keeps. The first stage must
  // shrink those, and must not need a much larger table than the aggregate does.
  bool pays(const Aggregate& aggregate, std::span<const Computed> keys, const NodePtr& side) {
    constexpr double leastRows = 20'000;
    constexpr double groupsInCache = 20'000;
    const double joined = estimator_.rowsOf(aggregate.input);
    if (joined < leastRows) return false;
    const double kept = std::min(joined / estimator_.rowsOf(side), 1.0);
    const double groups = estimator_.groupsOf(keys, side, estimator_.rowsOf(side)) * kept;
    return groups < joined / 3 &&
           groups < std::max(groupsInCache,
                             2 * estimator_.groupsOf(aggregate.keys, aggregate.input, joined));
  }

  // Unlike the set in a DISTINCT call, a GROUP BY is merged by all threads and can spill. Returns
  // null unless all the calls are DISTINCT calls of one argument that has many values.
  NodePtr groupDistinctValues(Aggregate aggregate) {
    constexpr double manyValues = 100'000;
    const auto isAlike = [&](const AggregateCall& call) {
      return call.isDistinct && call.arguments.size() == 1 &&
             areSameExprs(call.arguments, aggregate.calls.front().arguments);
    };
    if (aggregate.calls.empty() || !std::ranges::all_of(aggregate.calls, isAlike)) return nullptr;
    Aggregate values{aggregate.input};
    const auto addKey = [&](const ExprPtr& value) {
      return readOf({values.keys.emplace_back(context_.newSlot(), value).slot, value->type},
                    describeExpr(*value));
    };
    for (Computed& key : aggregate.keys) key.expression = addKey(key.expression);
    const ExprPtr argument = addKey(aggregate.calls.front().arguments.front());
    if (estimator_.groupsOf(values.keys, values.input, estimator_.rowsOf(values.input)) <
        manyValues)
      return nullptr;
    for (AggregateCall& call : aggregate.calls) {
      call.arguments = {argument};
      call.isDistinct = false;
    }
    aggregate.input = visit(makeNode(std::move(values)));
    return makeNode(std::move(aggregate));
  }

  // SUM(x + c) is SUM(x) + c * COUNT(x). Returns null unless that saves calls.
  NodePtr shareSums(Aggregate aggregate) {
    const auto addendIn = [&](const AggregateCall& call) {
      return call.function == context_.functions.findAggregate("SUM") && !call.isDistinct
                 ? addendOf(*call.arguments[0])
                 : nullptr;
    };
    if (aggregate.calls.size() < 3 ||
        std::ranges::count_if(aggregate.calls, [&](const AggregateCall& call) {
          return addendIn(call) != nullptr;
        }) < 3)
      return nullptr;
    const Typing typing(context_, {});
    std::map<SlotId, std::pair<ExprPtr, ExprPtr>> totals;
    std::vector<Computed> results;
    for (const AggregateCall& call : std::exchange(aggregate.calls, {})) {
      const ExprPtr column = addendIn(call);
      if (!column) {
        results.push_back({call.slot, resultOf(aggregate.calls.emplace_back(call))});
        continue;
      }
      auto& [sum, count] = totals[*column->soleSlot];
      if (!sum) sum = addAggregate(context_, aggregate, "SUM", {column});
      if (!count) count = addAggregate(context_, aggregate, "COUNT", {column});
      results.push_back(
          {call.slot,
           typing.call("+", {sum, typing.call("*", {call.arguments[0]->arguments[1], count})})});
    }
    aggregate.input = visit(aggregate.input);
    return withResults(std::move(aggregate), results);
  }

  BindContext& context_;
  RowEstimator& estimator_;
};

}  // namespace

NodePtr rewriteAggregates(BindContext& context, RowEstimator& estimator, const NodePtr& node) {
  return AggregateRewriter(context, estimator).visit(node);
}

}  // namespace bennu
