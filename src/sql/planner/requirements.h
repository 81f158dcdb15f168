#pragma once

#include <set>
#include <vector>

#include "sql/physical/plan.h"

namespace bennu {

struct PlannerOptions {
  bool mayUseIndexes = true;
  std::size_t memoryBytes = 0;
};

// The properties that an operator asks of its input. Only `slots` is mandatory. The other fields
// are preferences, which are met where that costs nothing.
struct Requirements {
  std::set<SlotId> slots;
  std::vector<SortKey> order;
  std::vector<SlotId> grouping;   // Rows with equal values in these slots should be adjacent.
  plan::LimitOffset limitOffset;  // Only the rows within the limit will be used.

  // A limit that comes with an order counts the rows in that order, so it is of no use to a node
  // that gives them in another.
  [[nodiscard]] plan::LimitOffset limitInAnyOrder() const {
    return order.empty() ? limitOffset : plan::LimitOffset();
  }

  void addSlotsOf(const Expr& expression) {
    forEachColumn(expression, [&](const expr::Column& column) { slots.insert(column.slot); });
  }
};

// A plan, with flags that say whether it provides the order and the grouping that were asked for.
struct Planned {
  plan::NodePtr node;
  bool isOrdered = false;
  bool isGrouped = false;
};

}  // namespace bennu
