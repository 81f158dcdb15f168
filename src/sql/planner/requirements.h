#pragma once

#include <set>
#include <vector>

#include "sql/physical/plan.h"

namespace bennu {

struct PlannerOptions {
  bool mayUseIndexes = true;
  std::size_t memoryBytes = 0;
};

// What an operator asks of its input.
struct Requirements {
  std::set<SlotId> slots;  // Required. The rest are wishes, granted where they cost nothing.
  std::vector<SortKey> order;
  std::vector<SlotId> grouping;   // That rows which agree on these come together.
  plan::LimitOffset limitOffset;  // That only these rows will be used.

  void addSlotsOf(const Expr& expression) {
    forEachColumn(expression, [&](const expr::Column& column) { slots.insert(column.slot); });
  }
};

struct Planned {
  plan::NodePtr node;
  bool isOrdered = false;
  bool isGrouped = false;
};

}  // namespace bennu
