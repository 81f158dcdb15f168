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
