#include "exec/group_table.h"

#include <algorithm>
#include <numeric>

#include "exec/distinct_accumulator.h"
#include "exec/steps.h"

namespace bennu {
namespace {

std::vector<DataType> typesOf(std::span<const ExprPtr> expressions) {
  std::vector<DataType> types;
  types.reserve(expressions.size());
  for (const ExprPtr& expression : expressions) types.push_back(expression->type);
  return types;
}

bool firstEqualsLast(const Vector& column, std::size_t count) {
  if (column.isNull(0) || column.isNull(count - 1))
    return column.isNull(0) == column.isNull(count - 1);
  return withPhysical(column.physical, [&]<typename T>() {
    return isEqual(column.at<T>(0), column.at<T>(count - 1));
  });
}

}  // namespace

GroupInputs::GroupInputs(const plan::Aggregate& aggregate, const RunValues& run)
    : keys(aggregate.keys, layoutOf(*aggregate.input), run) {
  const SlotLayout layout = layoutOf(*aggregate.input);
  for (const AggregateCall& call : aggregate.calls)
    arguments.emplace_back(call.arguments, layout, run);
}

GroupTable::GroupTable(const plan::Aggregate& aggregate, MemoryBudget& budget)
    : aggregate_(aggregate), keys_(typesOf(aggregate.keys)), memory_(budget) {
  for (const AggregateCall& call : aggregate.calls) {
    accumulators_.push_back(call.isDistinct ? makeDistinctAccumulator(call)
                                            : call.implementation.makeAccumulator());
    results_.emplace_back(call.implementation.result.physical());
  }
  growAccumulators();
}

void GroupTable::growAccumulators() {
  std::size_t bytes = keys_.bytesHeld();
  for (const std::unique_ptr<Accumulator>& accumulator : accumulators_) {
    accumulator->grow(size());
    bytes += accumulator->bytesHeld();
  }
  memory_.resize(bytes, "grouping");
}

void GroupTable::add(GroupInputs& inputs, const Batch& batch) {
  const std::span<const Vector> keys = inputs.keys.evaluateAll(batch);
  // Where each group's rows come together, a batch that starts and ends in one lies wholly in it.
  const bool isOneGroup = std::ranges::all_of(keys, [&](const Vector& key) {
    return key.isConstant() || (aggregate_.isStreaming && firstEqualsLast(key, batch.size));
  });
  groups_.resize(isOneGroup ? 1 : batch.size);
  if (!keys.empty()) keys_.insert(keys, groups_);
  growAccumulators();
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    const std::span<const Vector> arguments = inputs.arguments[i].evaluateAll(batch);
    if (isOneGroup) {
      accumulators_[i]->addToGroup(arguments, batch.size, groups_[0]);
    } else {
      accumulators_[i]->add(arguments, groups_);
    }
  }
}

void GroupTable::merge(const GroupTable& other, std::size_t first) {
  std::vector<RowIndex> from(other.size() - first);
  std::iota(from.begin(), from.end(), static_cast<RowIndex>(first));
  std::vector<RowIndex> to(from.size());
  Batch keys;
  for (std::size_t group = first; group < other.keys_.size(); group += keys.size) {
    other.keys_.rows().view(keys, group);
    keys_.insert(keys.columns, std::span(to).subspan(group - first, keys.size));
  }
  growAccumulators();
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    accumulators_[i]->merge(*other.accumulators_[i], from, to);
  }
}

void GroupTable::emit(std::size_t first, std::size_t end, Batch& out) {
  keys_.rows().view(out, first);
  out.size = std::min(end - first, batchRows);
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    accumulators_[i]->finish(first, out.size, results_[i]);
    out.columns.push_back(results_[i].view());
  }
}

}  // namespace bennu
