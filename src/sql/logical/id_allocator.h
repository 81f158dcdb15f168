#pragma once

#include <cstdint>

#include "base/expr/expr.h"

namespace bennu {

// Numbers the slots and the shared subtrees of one statement's logical tree. The binder, the
// optimizer and the planner use the same allocator, so no id is used twice in a statement.
class IdAllocator {
 public:
  [[nodiscard]] SlotId newSlot() { return SlotId{slotCount_++}; }
  // Returns an id for a materialized subquery or a recursive query. Each id is greater than the
  // last.
  [[nodiscard]] std::uint32_t newSubtreeId() { return subtreeCount_++; }

 private:
  std::uint32_t slotCount_ = 0;
  std::uint32_t subtreeCount_ = 0;
};

}  // namespace bennu
