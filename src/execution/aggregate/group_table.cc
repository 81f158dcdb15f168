#include "execution/aggregate/group_table.h"

#include <algorithm>
#include <numeric>

#include "base/functions/registry.h"
#include "execution/aggregate/distinct_accumulator.h"
#include "execution/aggregate/runs.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

std::vector<DataType> typesOf(std::span<const ExprPtr> expressions) {
  std::vector<DataType> types;
  types.reserve(expressions.size());
  for (const ExprPtr& expression : expressions) types.push_back(expression->type);
  return types;
}

// Returns whether the argument is CASE WHEN c THEN x END, as it is for FILTER, in a call that
// ignores NULLs.
bool hasFilter(const AggregateCall& call) {
  if (call.arguments.size() != 1 || !call.arguments[0]->as<expr::Case>() ||
      call.function != FunctionRegistry::builtIn().findAggregate(call.function->name))
    return false;
  const std::vector<ExprPtr>& arms = call.arguments[0]->arguments;
  const auto* otherwise = arms.back()->as<expr::Constant>();
  return arms.size() == 3 && otherwise && otherwise->value.isNull();
}

// With at most this many groups, it is faster to select each group's rows and add them all at once.
constexpr std::size_t fewGroups = 6;

}  // namespace

GroupInputs::GroupInputs(const plan::Aggregate& aggregate, const RunValues& run)
    : keys(aggregate.keys, layoutOf(*aggregate.input), run) {
  const SlotLayout layout = layoutOf(*aggregate.input);
  for (const AggregateCall& call : aggregate.calls) {
    const bool isFiltered = hasFilter(call);
    const std::span<const ExprPtr> parts =
        isFiltered ? call.arguments[0]->arguments : call.arguments;
    arguments.emplace_back(isFiltered ? parts.subspan(1, 1) : parts, layout, run);
    conditions.push_back(isFiltered ? Evaluator::compile(parts[0], layout, run) : nullptr);
    hasConditions |= isFiltered;
  }
}

GroupTable::GroupTable(const plan::Aggregate& aggregate, ExecutionContext& context)
    : aggregate_(aggregate), keys_(typesOf(aggregate.keys)), memory_(context.memory) {
  for (const AggregateCall& call : aggregate.calls) {
    accumulators_.push_back(call.isDistinct ? makeDistinctAccumulator(call, context)
                                            : call.implementation.makeAccumulator());
    results_.emplace_back(call.implementation.result.physical());
  }
  growAccumulators();
}

void GroupTable::growAccumulators() {
  std::size_t bytes =
      keys_.bytesHeld() + (index_ ? index_->bytesHeld() + codeIndex_->bytesHeld() : 0);
  for (const std::unique_ptr<Accumulator>& accumulator : accumulators_) {
    accumulator->grow(size());
    bytes += accumulator->bytesHeld();
  }
  bytesHeld_ = bytes;
  memory_.resize(bytes, "grouping");
}

void GroupTable::add(GroupInputs& inputs, const Batch& batch) {
  const std::span<const Vector> keys = inputs.keys.evaluateAll(batch);
  // If each group's rows are adjacent, a batch that starts and ends in the same group lies wholly
  // in that group.
  const bool isOneGroup = std::ranges::all_of(keys, [&](const Vector& key) {
    return key.isConstant() || (aggregate_.isStreaming && key.isAll(key.skip(batch.size - 1), 1));
  });
  if (isOneGroup) return addRuns(inputs, batch, keys, allRows(1));
  if (rows_.size() < batch.size) rows_.resize(batch.size);
  const Selection starts =
      inputs.hasConditions ? Selection() : findLongRuns(keys, batch.size, rows_.data());
  if (!starts.empty()) return addRuns(inputs, batch, keys, starts);

  numberRows(keys, batch.size);
  if (!inputs.hasConditions && size() <= fewGroups && batch.size >= size() * 2 * fewRows)
    return addGroupByGroup(inputs, batch);
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    inputs.conditions[i] ? addFiltered(inputs, batch, i, /*isOneGroup=*/false)
                         : accumulators_[i]->add(inputs.arguments[i].evaluateAll(batch), groups_);
  }
}

void GroupTable::addFiltered(GroupInputs& inputs, const Batch& batch, std::size_t call,
                             bool isOneGroup) {
  const Selection rows = inputs.conditions[call]->filter(batch, allRows(batch.size));
  if (rows.empty()) return;
  const std::span<const Vector> arguments = inputs.arguments[call].evaluate(batch, rows);
  if (isOneGroup) return accumulators_[call]->addToGroup(arguments, rows.size(), groups_[0]);
  gatherValues(groups_.data(), rows, rows_.data());
  accumulators_[call]->add(arguments, {rows_.data(), rows.size()});
}

// Sets groups_ to the group number of each row, and creates the groups that are new.
void GroupTable::numberRows(std::span<const Vector> keys, std::size_t count) {
  groups_.resize(count);
  if (!index_ && count >= fewRows) {
    codeIndex_.emplace(typesOf(aggregate_.keys));
    index_.emplace(typesOf(aggregate_.keys));
  }
  const auto isIndexed = [&] {
    return index_ &&
           (index_->insert(keys_, keys, groups_) || codeIndex_->insert(keys_, keys, groups_));
  };
  if (!keys.empty() && !isIndexed()) keys_.insert(keys, groups_);
  growAccumulators();
}

std::span<const Vector> GroupTable::select(std::span<const Vector> columns, Selection rows) {
  if (partIndexes_.size() < columns.size()) partIndexes_.resize(columns.size());
  part_.clear();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    part_.push_back(columns[i].select(rows, partIndexes_[i]));
  }
  return part_;
}

// If a call has a condition, there must be only one run.
void GroupTable::addRuns(GroupInputs& inputs, const Batch& batch, std::span<const Vector> keys,
                         Selection starts) {
  numberRows(select(keys, starts), starts.size());
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    if (inputs.conditions[i]) {
      addFiltered(inputs, batch, i, /*isOneGroup=*/true);
      continue;
    }
    const std::span<const Vector> arguments = inputs.arguments[i].evaluateAll(batch);
    for (std::size_t run = 0; run < starts.size(); ++run) {
      part_.clear();
      for (const Vector& argument : arguments) part_.push_back(argument.skip(starts[run]));
      const std::size_t end = run + 1 < starts.size() ? starts[run + 1] : batch.size;
      accumulators_[i]->addToGroup(part_, end - starts[run], groups_[run]);
    }
  }
}

void GroupTable::addGroupByGroup(GroupInputs& inputs, const Batch& batch) {
  rows_.resize(std::max(rows_.size(), 2 * batch.size));
  std::array<Selection, fewGroups> rowsOfGroup;
  RowIndex* room = rows_.data();
  for (RowIndex group = 0; group < size(); ++group) {
    RowFlags flags;
    flagWhere(batch.size, flags.data(),
              [group, groups = groups_.data()](std::size_t row) { return groups[row] == group; });
    rowsOfGroup[group] = keepFlagged(allRows(batch.size), flags.data(), room);
    room += rowsOfGroup[group].size();
  }
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    const std::span<const Vector> arguments = inputs.arguments[i].evaluateAll(batch);
    for (RowIndex group = 0; group < size(); ++group) {
      const Selection rows = rowsOfGroup[group];
      if (!rows.empty()) accumulators_[i]->addToGroup(select(arguments, rows), rows.size(), group);
    }
  }
}

void GroupTable::freeze() {
  index_.reset();
  codeIndex_.reset();
  for (const std::unique_ptr<Accumulator>& accumulator : accumulators_) accumulator->freeze();
  growAccumulators();
}

void GroupTable::merge(const GroupTable& other, std::span<const RowIndex> groups) {
  std::vector<RowIndex> to(groups.size());
  Batch keys;
  other.keys_.rows().view(keys);
  for (std::size_t first = 0; first < groups.size() && !keys.columns.empty(); first += batchRows) {
    for (Vector& column : keys.columns) column.indexes = groups.data() + first;
    keys_.insert(keys.columns,
                 std::span(to).subspan(first, std::min(batchRows, to.size() - first)));
  }
  growAccumulators();
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    accumulators_[i]->merge(*other.accumulators_[i], groups, to);
  }
}

void GroupTable::absorb(GroupTable& other, std::size_t first) {
  other.freeze();
  std::vector<RowIndex> groups(other.size() - first);
  std::iota(groups.begin(), groups.end(), static_cast<RowIndex>(first));
  merge(other, groups);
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
