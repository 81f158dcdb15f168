#pragma once

#include "base/expr/expr.h"
#include "base/types/key_part.h"

namespace bennu {

// Pairs a column of a table with the slot from which expressions read its values.
struct ColumnSlot {
  SlotId slot;
  ColumnId column;
};

}  // namespace bennu
