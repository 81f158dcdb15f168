#include "exec/distinct_accumulator.h"

#include <algorithm>
#include <vector>

#include "types/row_set.h"

namespace bennu {
namespace {

std::vector<DataType> groupAndArgumentTypes(const AggregateCall& call) {
  std::vector<DataType> types{TypeId::BigInt};
  for (const ExprPtr& argument : call.arguments) types.push_back(argument->type);
  return types;
}

// Collects the set of (group, arguments), and feeds the inner accumulator only at the end, when all
// threads' sets have been merged.
class DistinctAccumulator final : public Accumulator {
 public:
  explicit DistinctAccumulator(const AggregateCall& call)
      : inner_(call.implementation.makeAccumulator()), seen_(groupAndArgumentTypes(call)) {}

  void grow(std::size_t groups) override {
    groups_ = groups;
    inner_->grow(groups);
  }

  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) override {
    groupColumn_.assign(groups.begin(), groups.end());
    insert(arguments);
  }

  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) override {
    groupColumn_.assign(count, group);
    insert(arguments);
  }

  void merge(const Accumulator& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to) override {
    const auto& source = static_cast<const DistinctAccumulator&>(other);
    std::vector<RowIndex> targetOf(source.groups_, RowSet::absent);
    for (std::size_t i = 0; i < from.size(); ++i) targetOf[from[i]] = to[i];

    Batch batch;
    std::vector<RowIndex> rows;
    for (std::size_t first = 0; first < source.seen_.size(); first += batch.size) {
      source.seen_.rows().view(batch, first);
      rows.clear();
      groupColumn_.clear();
      for (RowIndex row = 0; row < batch.size; ++row) {
        const RowIndex target = targetOf[batch.columns[0].at<std::int64_t>(row)];
        if (target == RowSet::absent) continue;
        rows.push_back(row);
        groupColumn_.push_back(target);
      }
      for (Vector& column : batch.columns) column.indexes = rows.data();
      insert(std::span(batch.columns).subspan(1));
    }
  }

  void finish(std::size_t first, std::size_t count, VectorBuffer& out) override {
    Batch batch;
    for (; fed_ < seen_.size(); fed_ += batch.size) {
      seen_.rows().view(batch, fed_);
      const auto* groups = batch.columns[0].data<std::int64_t>();
      numbers_.resize(batch.size);
      for (std::size_t row = 0; row < batch.size; ++row)
        numbers_[row] = static_cast<RowIndex>(groups[row]);
      inner_->add(std::span(batch.columns).subspan(1), numbers_);
    }
    inner_->finish(first, count, out);
  }

  [[nodiscard]] std::size_t bytesHeld() const override {
    return seen_.bytesHeld() + inner_->bytesHeld();
  }

 private:
  void insert(std::span<const Vector> arguments) {
    columns_.assign({Vector{.values = groupColumn_.data()}});
    columns_.insert(columns_.end(), arguments.begin(), arguments.end());
    numbers_.resize(groupColumn_.size());
    seen_.insert(columns_, numbers_);
  }

  std::unique_ptr<Accumulator> inner_;
  RowSet seen_;
  std::size_t groups_ = 0;
  std::size_t fed_ = 0;
  std::vector<std::int64_t> groupColumn_;
  std::vector<Vector> columns_;
  std::vector<RowIndex> numbers_;
};

}  // namespace

std::unique_ptr<Accumulator> makeDistinctAccumulator(const AggregateCall& call) {
  return std::make_unique<DistinctAccumulator>(call);
}

}  // namespace bennu
