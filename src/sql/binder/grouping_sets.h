// ROLLUP, CUBE and GROUPING SETS, which group the same rows by several sets of keys.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"
#include "sql/parser/ast.h"

namespace bennu {

// The positions of some of a query's keys.
using GroupingSet = std::set<std::size_t>;

// A call of GROUPING. Its result has a bit for each argument, which is set where that is not
// grouped by.
struct GroupingCall {
  SlotId slot;
  std::vector<ExprPtr> arguments;
  Position position;
};

// Returns the sets that a GROUP BY stands for. `bindKey` is called once for each expression, and
// returns the position of its key. Throws LimitExceeded if there are too many sets.
[[nodiscard]] std::vector<GroupingSet> expandGroupingSets(
    std::span<const ast::GroupKey> groupBy,
    const std::function<std::size_t(const ast::GroupKey&)>& bindKey);

// Returns a tree that computes `aggregate` for each of `sets`, with NULL for the keys that a set
// lacks. It reads the input once. Throws ColumnNotGrouped if an argument of GROUPING is not a key.
[[nodiscard]] logical::NodePtr groupBySets(BindContext& context,
                                           const logical::Aggregate& aggregate,
                                           std::span<const GroupingSet> sets,
                                           std::span<const GroupingCall> groupings);

}  // namespace bennu
