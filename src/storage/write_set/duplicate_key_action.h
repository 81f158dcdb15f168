#pragma once

#include <utility>
#include <vector>

#include "base/expr/expr.h"
#include "base/schema/column_slot.h"

namespace bennu {

// What an upsert does in place of writing its values.
struct OnDuplicate {
  bool inserts = true;             // Whether it still writes them where there is no row.
  std::vector<ColumnSlot> inputs;  // Of the row that is there.
  std::vector<std::pair<ColumnId, ExprPtr>> values;  // For that row, in ascending order of column.
  ExprPtr isIdle;  // If it is TRUE of that row, nothing is written. It may be null.
};

}  // namespace bennu
