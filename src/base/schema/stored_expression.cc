#include "base/schema/stored_expression.h"

#include <algorithm>

#include "base/expr/evaluator.h"

namespace bennu {

bool StoredExpression::reads(ColumnId column) const {
  return std::ranges::binary_search(columns, column);
}

std::unique_ptr<Evaluator> StoredExpression::compile(std::span<const ColumnId> inputs,
                                                     const RunValues& run) const {
  std::vector<SlotId> slots;
  for (const ColumnId column : inputs) slots.push_back(SlotId{column});
  return Evaluator::compile(bound, SlotLayout(slots), run);
}

}  // namespace bennu
