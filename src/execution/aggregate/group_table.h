#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/common/memory_budget.h"
#include "base/expr/evaluator.h"
#include "base/types/row_set.h"
#include "execution/aggregate/code_index.h"
#include "execution/aggregate/perfect_hash_index.h"
#include "execution/pipeline/operator.h"
#include "sql/physical/plan.h"

namespace bennu {

// Evaluates an aggregate's keys and arguments over its input. Each thread needs its own copy.
struct GroupInputs {
  GroupInputs(const plan::Aggregate& aggregate, const RunValues& run);

  EvaluatorList keys;
  std::vector<EvaluatorList> arguments;  // One list for each call.
  // For each call, the condition that selects its rows, or null if it takes all of them.
  std::vector<std::unique_ptr<Evaluator>> conditions;
  bool hasConditions = false;
};

// Holds groups and their running aggregates. Groups are numbered in the order in which they are
// first seen. If there are no keys, there is always exactly one group. Growth is charged to the
// memory budget, and throws OutOfMemory if the budget cannot cover it.
class GroupTable {
 public:
  GroupTable(const plan::Aggregate& aggregate, ExecutionContext& context);

  [[nodiscard]] std::size_t size() const { return aggregate_.keys.empty() ? 1 : keys_.size(); }
  // Returns the hash of each group's keys. The span is empty if there are no keys.
  [[nodiscard]] std::span<const std::uint64_t> hashes() const { return keys_.hashes(); }

  void add(GroupInputs& inputs, const Batch& batch);
  [[nodiscard]] std::size_t bytesHeld() const { return bytesHeld_; }
  // Asks to spill early, because the table stays in memory while the remaining rows are grouped
  // from disk.
  [[nodiscard]] bool shouldSpill() const { return memory_.shouldSpill(2 * bytesHeld_); }

  // Ends the adding of rows. Afterwards, any number of threads may merge from this table at once.
  void freeze();
  // Merges the listed groups of `other` into this table, in the order listed. `other` must be
  // frozen.
  void merge(const GroupTable& other, std::span<const RowIndex> groups);
  // Freezes `other`, and merges its groups from `first` on into this table.
  void absorb(GroupTable& other, std::size_t first = 0);

  // Points `out` at the keys and results of the groups in [first, end), or of as many as fit in a
  // batch. No more rows may be added afterwards.
  void emit(std::size_t first, std::size_t end, Batch& out);

 private:
  void growAccumulators();
  void numberRows(std::span<const Vector> keys, std::size_t count);
  void addRuns(GroupInputs& inputs, const Batch& batch, std::span<const Vector> keys,
               Selection starts);
  void addFiltered(GroupInputs& inputs, const Batch& batch, std::size_t call, bool isOneGroup);
  void addGroupByGroup(GroupInputs& inputs, const Batch& batch);
  std::span<const Vector> select(std::span<const Vector> columns, Selection rows);

  const plan::Aggregate& aggregate_;
  RowSet keys_;
  std::optional<PerfectHashIndex> index_;
  std::optional<CodeIndex> codeIndex_;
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
