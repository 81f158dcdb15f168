#pragma once

#include <optional>
#include <set>
#include <span>

#include "sql/planner/requirements.h"
#include "storage/codec/key_span.h"

namespace bennu {

// What the order of a key gives, among the rows that pass a WHERE clause.
class KeyOrder {
 public:
  // `keySlots` gives the slot of each part. The spans must outlive this.
  KeyOrder(std::span<const KeyPart> key, std::span<const SlotId> keySlots,
           std::span<const ExprPtr> terms);

  // The direction in which a scan gives `order`, if either does.
  [[nodiscard]] std::optional<Direction> directionFor(std::span<const SortKey> order) const;
  // Whether rows that agree on `slots` come together.
  [[nodiscard]] bool groups(std::span<const SlotId> slots) const;

 private:
  std::span<const KeyPart> key_;
  std::span<const SlotId> keySlots_;
  std::set<SlotId> fixed_;  // These have one value in all rows.
  std::set<SlotId> neverNull_;
};

}  // namespace bennu
