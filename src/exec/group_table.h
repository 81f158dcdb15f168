#pragma once

#include <memory>
#include <vector>

#include "exec/operator.h"
#include "planner/plan.h"
#include "types/row_set.h"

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

  void add(GroupInputs& inputs, const Batch& batch);
  // Adds the groups of `other` from `first` on, in their order.
  void merge(const GroupTable& other, std::size_t first = 0);
  // Points `out` at the keys and results of up to a batch of groups, from `first` to `end`. After
  // this no more rows may be added.
  void emit(std::size_t first, std::size_t end, Batch& out);

 private:
  void growAccumulators();

  const plan::Aggregate& aggregate_;
  RowSet keys_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  std::vector<VectorBuffer> results_;
  std::vector<RowIndex> groups_;
  MemoryReservation memory_;
};

}  // namespace bennu
