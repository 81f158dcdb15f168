#pragma once

#include "base/expr/expr.h"
#include "base/types/key_part.h"

namespace bennu {

// A column of a table, and the slot from which expressions read it.
struct ColumnSlot {
  SlotId slot;
  ColumnId column;
};

}  // namespace bennu
