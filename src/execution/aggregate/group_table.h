#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/common/memory_budget.h"
#include "base/expr/evaluator.h"
#include "base/types/row_set.h"
#include "execution/aggregate/perfect_hash_index.h"
#include "sql/physical/plan.h"

namespace bennu {

// Evaluates an aggregate's keys and arguments over its input, for one thread.
struct GroupInputs {
  GroupInputs(const plan::Aggregate& aggregate, const RunValues& run);

  EvaluatorList keys;
  std::vector<EvaluatorList> arguments;  // For each call.
};

// Groups and their running aggregates, numbered in the order first seen. With no keys there is
// always exactly one. Growth is charged to the memory budget, and throws 999 past it.
class GroupTable {
 public:
  GroupTable(const plan::Aggregate& aggregate, MemoryBudget& budget);

  [[nodiscard]] std::size_t size() const { return aggregate_.keys.empty() ? 1 : keys_.size(); }
  // Of each group's keys. None if there are no keys.
  [[nodiscard]] std::span<const std::uint64_t> hashes() const { return keys_.hashes(); }

  void add(GroupInputs& inputs, const Batch& batch);
  [[nodiscard]] std::size_t bytesHeld() const { return bytesHeld_; }
  // Early, as a table stays in memory while the rest of the rows are grouped from disk.
  [[nodiscard]] bool shouldSpill() const { return memory_.shouldSpill(2 * bytesHeld_); }

  // Ends the adding. Then any number of threads may merge from it at once.
  void freeze();
  // Adds these groups of `other`, which is frozen, in this order.
  void merge(const GroupTable& other, std::span<const RowIndex> groups);
  // Freezes `other`, and adds its groups from `first` on.
  void absorb(GroupTable& other, std::size_t first = 0);

  // Points `out` at the keys and results of up to a batch of groups, from `first` to `end`. After
  // this no more rows may be added.
  void emit(std::size_t first, std::size_t end, Batch& out);

 private:
  void growAccumulators();
  void numberRows(std::span<const Vector> keys, std::size_t count);
  void addRuns(GroupInputs& inputs, const Batch& batch, std::span<const Vector> keys,
               Selection starts);
  void addGroupByGroup(GroupInputs& inputs, const Batch& batch);
  std::span<const Vector> select(std::span<const Vector> columns, Selection rows);

  const plan::Aggregate& aggregate_;
  RowSet keys_;
  std::optional<PerfectHashIndex> index_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  std::vector<VectorBuffer> results_;
  MemoryReservation memory_;
  std::size_t bytesHeld_ = 0;

  std::vector<RowIndex> groups_;
  std::vector<RowIndex> rows_;
  std::vector<Vector> part_;
  std::vector<std::vector<RowIndex>> partIndexes_;
};

}  // namespace bennu
