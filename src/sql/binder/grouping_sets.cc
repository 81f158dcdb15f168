#include "sql/binder/grouping_sets.h"

#include <algorithm>
#include <map>

#include "base/common/error.h"
#include "base/common/limits.h"
#include "base/expr/expr_text.h"
#include "sql/binder/partial_aggregates.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using namespace logical;
using Sets = std::vector<GroupingSet>;
using BindKey = std::function<std::size_t(const ast::GroupKey&)>;

void requireFewSets(std::size_t count, Position at) {
  if (count > limits::groupingSets)
    failAt(at, ErrorCode::LimitExceeded, "GROUP BY has more than {} grouping sets.",
           limits::groupingSets);
}

// Returns the union of each set of `left` with each set of `right`.
Sets productOf(const Sets& left, const Sets& right, Position at) {
  requireFewSets(left.size() * right.size(), at);
  Sets product;
  for (const GroupingSet& one : left) {
    for (const GroupingSet& other : right)
      product.emplace_back(one).insert(other.begin(), other.end());
  }
  return product;
}

Sets expand(const ast::GroupKey& key, const BindKey& bindKey) {
  using Kind = ast::GroupKey::Kind;
  if (key.kind == Kind::Expression) return {{bindKey(key)}};
  Sets sets(key.kind == Kind::Sets ? 0 : 1);
  for (const ast::GroupKey& part : key.parts) {
    Sets own = expand(part, bindKey);
    if (key.kind == Kind::Cube) own.emplace_back();
    if (key.kind == Kind::Rollup) own = productOf({sets.back()}, own, key.position);
    if (key.kind == Kind::List || key.kind == Kind::Cube) {
      sets = productOf(sets, own, key.position);
    } else {
      std::ranges::move(own, std::back_inserter(sets));
      requireFewSets(sets.size(), key.position);
    }
  }
  return sets;
}

// If the aggregates can be computed in stages, each set is computed from the groups of the smallest
// set that contains it. Otherwise the input is materialized, and each set groups all of it.
class SetsBuilder {
 public:
  SetsBuilder(BindContext& context, const Aggregate& aggregate, std::span<const GroupingSet> sets)
      : context_(context),
        aggregate_(aggregate),
        sets_(sets),
        stages_(PartialAggregates::split(context, aggregate.calls)) {
    GroupingSet all;
    for (std::size_t key = 0; key < aggregate.keys.size(); ++key) all.insert(key);
    stages_ ? addLevels(all) : materializeInput();
  }

  // Returns the slots of all the keys, followed by those of the calls.
  Columns rowsOf(const GroupingSet& set) {
    return stages_ ? rowsInStages(set) : rowsFromInput(set);
  }

 private:
  using Rows = std::shared_ptr<const Materialized>;

  // The groups of one set. They have its keys, followed by partial results.
  struct Level {
    Columns groups;
    Rows shared;  // This is set once the groups have a second reader.
    int readers = 0;
    const GroupingSet* parent = nullptr;
  };

  void materializeInput() {
    std::vector<Computed> columns = aggregate_.keys;
    for (const AggregateCall& call : aggregate_.calls) {
      for (const ExprPtr& argument : call.arguments)
        columns.push_back({context_.newSlot(), argument});
    }
    input_ = materialize(context_.ids, allColumnsOf(makeNode(Project{aggregate_.input, columns})));
  }

  Columns rowsFromInput(const GroupingSet& set) {
    Aggregate grouped{scanMaterialized(context_.ids, input_), {}, aggregate_.calls};
    const std::vector<Slot>& columns = grouped.input->output;
    for (const std::size_t key : set) grouped.keys.push_back(keyOf(key, columns[key]));
    auto column = columns.begin() + std::ssize(aggregate_.keys);
    std::vector<Computed> results;
    for (AggregateCall& call : grouped.calls) {
      for (ExprPtr& argument : call.arguments) {
        if (!argument->isFixed()) argument = readOf(*column, describeExpr(*argument));
        ++column;
      }
      call.slot = context_.newSlot();
      results.push_back({context_.newSlot(), readOf({call.slot, call.implementation.result})});
    }
    return padded(makeNode(std::move(grouped)), set, results);
  }

  void addLevels(const GroupingSet& all) {
    levels_.try_emplace(all);
    for (const GroupingSet& set : sets_) ++levels_[set].readers;
    for (auto& [set, level] : levels_) {
      for (const auto& [larger, unused] : levels_) {
        const bool isCloser = !level.parent || larger.size() < level.parent->size();
        if (isCloser && larger.size() > set.size() && std::ranges::includes(larger, set))
          level.parent = &larger;
      }
      if (level.parent) ++levels_[*level.parent].readers;
    }
  }

  NodePtr read(const GroupingSet& set) {
    Level& level = levels_.at(set);
    if (!level.groups.node)
      level.groups = allColumnsOf(level.parent ? merge(*level.parent, set) : firstLevel());
    if (level.readers == 1) return level.groups.node;
    if (!level.shared) level.shared = materialize(context_.ids, level.groups);
    return scanMaterialized(context_.ids, level.shared);
  }

  NodePtr firstLevel() {
    Aggregate grouped{aggregate_.input, aggregate_.keys, stages_->firstStage()};
    for (Computed& key : grouped.keys) key.slot = context_.newSlot();
    return makeNode(std::move(grouped));
  }

  NodePtr merge(const GroupingSet& parent, const GroupingSet& set) {
    Aggregate grouped{read(parent)};
    std::span<const Slot> columns = grouped.input->output;
    for (const std::size_t key : parent) {
      if (set.contains(key)) grouped.keys.push_back(keyOf(key, columns.front()));
      columns = columns.subspan(1);
    }
    grouped.calls = stages_->merging(columns);
    return makeNode(std::move(grouped));
  }

  Columns rowsInStages(const GroupingSet& set) {
    const NodePtr groups = read(set);
    return padded(groups, set, stages_->results(std::span(groups->output).subspan(set.size())));
  }

  Computed keyOf(std::size_t key, const Slot& column) {
    return {context_.newSlot(), readOf(column, describeExpr(*aggregate_.keys[key].expression))};
  }

  // `groups` starts with the keys of `set`.
  Columns padded(const NodePtr& groups, const GroupingSet& set, std::span<const Computed> results) {
    Project project{groups};
    auto column = groups->output.begin();
    for (std::size_t key = 0; key < aggregate_.keys.size(); ++key) {
      project.outputs.push_back(
          {context_.newSlot(), set.contains(key)
                                   ? readOf(*column++)
                                   : makeConstant({}, aggregate_.keys[key].expression->type)});
    }
    for (const Computed& result : results)
      project.outputs.push_back({context_.newSlot(), result.expression});
    return allColumnsOf(makeNode(std::move(project)));
  }

  BindContext& context_;
  const Aggregate& aggregate_;
  std::span<const GroupingSet> sets_;
  std::optional<PartialAggregates> stages_;
  std::map<GroupingSet, Level> levels_;
  Rows input_;
};

ExprPtr valueOf(const GroupingCall& call, std::span<const Computed> keys, const GroupingSet& set) {
  std::int64_t bits = 0;
  for (const ExprPtr& argument : call.arguments) {
    const auto key = std::ranges::find_if(
        keys, [&](const Computed& each) { return isSameExpr(*each.expression, *argument); });
    if (key == keys.end())
      failAt(call.position, ErrorCode::ColumnNotGrouped,
             "{} must be in GROUP BY to be an argument of GROUPING.", describeExpr(*argument));
    bits = 2 * bits + (set.contains(key - keys.begin()) ? 0 : 1);
  }
  return makeConstant(Value(bits), TypeId::Integer);
}

}  // namespace

Sets expandGroupingSets(std::span<const ast::GroupKey> groupBy, const BindKey& bindKey) {
  Sets sets(1);
  for (const ast::GroupKey& key : groupBy) {
    const Sets own = expand(key, bindKey);
    if (own.size() > 1) {
      sets = productOf(sets, own, key.position);
      continue;
    }
    for (GroupingSet& set : sets) set.insert(own.front().begin(), own.front().end());
  }
  return sets;
}

NodePtr groupBySets(BindContext& context, const Aggregate& aggregate,
                    std::span<const GroupingSet> sets, std::span<const GroupingCall> groupings) {
  const NodePtr plain = makeNode(aggregate);
  std::vector<Computed> constants;
  for (const GroupingCall& call : groupings)
    constants.push_back({call.slot, valueOf(call, aggregate.keys, sets.front())});
  NodePtr first = extended(plain, constants);
  if (sets.size() == 1) return first;

  SetsBuilder builder(context, aggregate, sets);
  Union all{first->output};
  for (const GroupingSet& set : sets) {
    for (std::size_t i = 0; i < groupings.size(); ++i)
      constants[i] = {context.newSlot(), valueOf(groupings[i], aggregate.keys, set)};
    all.inputs.push_back(allColumnsOf(extended(builder.rowsOf(set).node, constants)));
  }
  return makeNode(std::move(all));
}

}  // namespace bennu
