#pragma once

#include <utility>
#include <vector>

#include "base/expr/expr.h"
#include "base/schema/column_slot.h"

namespace bennu {

// A bound ON DUPLICATE KEY clause: what an upsert does instead of writing its values when the row
// already exists.
struct OnDuplicate {
  // Whether the upsert writes its own values when the row does not exist.
  bool inserts = true;
  // The columns of the existing row that the expressions read.
  std::vector<ColumnSlot> inputs;
  // The assignments to the existing row, in ascending order of column id.
  std::vector<std::pair<ColumnId, ExprPtr>> values;
  // If this condition is TRUE for the existing row, nothing is written. It may be null.
  ExprPtr skipCondition;
};

}  // namespace bennu
