#include "execution/aggregate/distinct_accumulator.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "base/types/row_set.h"
#include "execution/aggregate/perfect_hash_index.h"
#include "execution/aggregate/spilled_values.h"

namespace bennu {
namespace {

std::vector<DataType> groupAndArgumentTypes(const AggregateCall& call) {
  std::vector<DataType> types{TypeId::BigInt};
  for (const ExprPtr& argument : call.arguments) types.push_back(argument->type);
  return types;
}

// Collects the set of (group, arguments) rows. It feeds the inner accumulator only at the end, when
// the sets of all threads have been merged.
class DistinctAccumulator final : public Accumulator {
 public:
  DistinctAccumulator(const AggregateCall& call, ExecutionContext& context)
      : types_(groupAndArgumentTypes(call)),
        memory_(context.memory),
        inner_(call.implementation.makeAccumulator()),
        seen_(types_),
        index_(std::in_place, types_),
        spilled_(types_, context) {}

  void grow(std::size_t groups) override {
    groups_ = groups;
    inner_->grow(groups);
  }

  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) override {
    groupColumn_.assign(groups.begin(), groups.end());
    insert({.values = groupColumn_.data()}, arguments, groups.size());
  }

  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) override {
    const std::int64_t number = group;
    insert({.values = &number, .indexes = allZeroIndexes.data()}, arguments, count);
  }

  // Sorts the set by group, so that a merge of some groups reads only the rows of those groups.
  void freeze() override {
    index_.reset();
    spilled_.finish();
    const std::span groupOf(seen_.rows().column(0).data<std::int64_t>(), seen_.size());
    starts_.assign(groups_ + 2, 0);
    for (const std::int64_t group : groupOf) ++starts_[group + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    byGroup_.resize(groupOf.size());
    for (RowIndex row = 0; row < groupOf.size(); ++row) byGroup_[starts_[groupOf[row] + 1]++] = row;
  }

  void merge(const Accumulator& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to) override {
    const auto& source = static_cast<const DistinctAccumulator&>(other);
    spilled_.merge(source.spilled_, from, to);
    Batch all;
    source.seen_.rows().view(all);
    std::vector<RowIndex> rows;
    const auto insertRows = [&] {
      for (Vector& column : all.columns) column.indexes = rows.data();
      insert({.values = groupColumn_.data()}, std::span(all.columns).subspan(1), rows.size());
      rows.clear();
      groupColumn_.clear();
    };
    groupColumn_.clear();
    for (std::size_t i = 0; i < from.size(); ++i) {
      for (RowIndex at = source.starts_[from[i]]; at < source.starts_[from[i] + 1]; ++at) {
        rows.push_back(source.byGroup_[at]);
        groupColumn_.push_back(to[i]);
        if (rows.size() == batchRows) insertRows();
      }
    }
    if (!rows.empty()) insertRows();
  }

  void finish(std::size_t first, std::size_t count, VectorBuffer& out) override {
    if (!std::exchange(isFed_, true)) spilled_.empty() ? feed(seen_) : feedFromDisk();
    inner_->finish(first, count, out);
  }

  [[nodiscard]] std::size_t bytesHeld() const override {
    return seen_.bytesHeld() + spilled_.bytesHeld() + inner_->bytesHeld() +
           (index_ ? index_->bytesHeld() : 0) +
           (byGroup_.size() + starts_.size()) * sizeof(RowIndex);
  }

 private:
  void insert(const Vector& groups, std::span<const Vector> arguments, std::size_t count) {
    columns_.assign({groups});
    columns_.insert(columns_.end(), arguments.begin(), arguments.end());
    numbers_.resize(count);
    if (!index_->insert(seen_, columns_, numbers_)) seen_.insert(columns_, numbers_);
    // A table of many groups spills its rows sooner than this, and then needs no more room here.
    const std::size_t bytes = seen_.bytesHeld();
    if (bytes > memory_.limit() / 32 && memory_.used() + 2 * bytes > memory_.limit() / 4 * 3)
      spill();
  }

  void spill() {
    spilled_.add(seen_);
    seen_ = RowSet(types_);
    index_.emplace(types_);
  }

  void feedFromDisk() {
    spill();
    spilled_.finish();
    spilled_.forEachSet([&](const RowSet& values) { feed(values); });
  }

  void feed(const RowSet& values) {
    Batch batch;
    for (std::size_t first = 0; first < values.size(); first += batch.size) {
      values.rows().view(batch, first);
      const auto* groups = batch.columns[0].data<std::int64_t>();
      numbers_.resize(batch.size);
      for (std::size_t row = 0; row < batch.size; ++row)
        numbers_[row] = static_cast<RowIndex>(groups[row]);
      inner_->add(std::span(batch.columns).subspan(1), numbers_);
    }
  }

  std::vector<DataType> types_;
  const MemoryBudget& memory_;
  std::unique_ptr<Accumulator> inner_;
  RowSet seen_;
  std::optional<PerfectHashIndex> index_;
  SpilledValues spilled_;
  // freeze() fills these: the row numbers of seen_ sorted by group, and the position at which each
  // group begins among them.
  std::vector<RowIndex> byGroup_;
  std::vector<RowIndex> starts_;
  std::size_t groups_ = 0;
  bool isFed_ = false;
  std::vector<std::int64_t> groupColumn_;
  std::vector<Vector> columns_;
  std::vector<RowIndex> numbers_;
};

}  // namespace

std::unique_ptr<Accumulator> makeDistinctAccumulator(const AggregateCall& call,
                                                     ExecutionContext& context) {
  return std::make_unique<DistinctAccumulator>(call, context);
}

}  // namespace bennu
