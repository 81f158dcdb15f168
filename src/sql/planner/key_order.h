#pragma once

#include <optional>
#include <set>
#include <span>

#include "sql/planner/requirements.h"
#include "storage/codec/key_span.h"

namespace bennu {

// Works out the orders and groupings that key order provides among the rows that pass a WHERE
// clause.
class KeyOrder {
 public:
  // `keySlots` holds the slot of each key part. The spans must outlive this object.
  KeyOrder(std::span<const KeyPart> key, std::span<const SlotId> keySlots,
           std::span<const ExprPtr> terms);

  // Returns the direction in which a scan produces `order`, or nullopt if neither direction does.
  [[nodiscard]] std::optional<Direction> directionFor(std::span<const SortKey> order) const;
  // Returns whether rows with equal values in `slots` are adjacent in key order.
  [[nodiscard]] bool groups(std::span<const SlotId> slots) const;

 private:
  std::span<const KeyPart> key_;
  std::span<const SlotId> keySlots_;
  std::set<SlotId> fixed_;  // The slots that have the same value in all rows.
  std::set<SlotId> neverNull_;
};

}  // namespace bennu
