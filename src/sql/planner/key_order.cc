#include "sql/planner/key_order.h"

#include "base/functions/operator_names.h"

namespace bennu {

KeyOrder::KeyOrder(std::span<const KeyPart> key, std::span<const SlotId> keySlots,
                   std::span<const ExprPtr> terms)
    : key_(key), keySlots_(keySlots) {
  for (const ExprPtr& term : terms) {
    const bool isNotNull = term->as<expr::Not>() && term->arguments[0]->as<expr::IsNull>();
    const Expr& test = isNotNull ? *term->arguments[0] : *term;
    const std::optional<SlotId> slot =
        comparedSlot(test.arguments.empty() ? test : *test.arguments[0]);
    if (!slot) continue;
    const auto* compare = test.as<expr::Compare>();
    const auto* call = test.as<expr::Call>();
    const bool isEquality =
        compare && compare->comparison == Comparison::Equal && test.arguments[1]->isFixed();
    if (isEquality || term->as<expr::IsNull>() || term->as<expr::Column>()) fixed_.insert(*slot);
    if (isNotNull || compare || test.as<expr::In>() ||
        (call && call->function->info.name == operators::like)) {
      neverNull_.insert(*slot);
    }
  }
}

std::optional<Direction> KeyOrder::directionFor(std::span<const SortKey> order) const {
  std::set<SlotId> settled = fixed_;
  std::optional<bool> isBackward;
  std::size_t position = 0;
  for (const SortKey& wanted : order) {
    while (position < key_.size() && settled.contains(keySlots_[position])) ++position;
    // The whole key is unique, so no ties are left for later sort keys to break.
    if (position == key_.size()) break;
    if (settled.contains(wanted.slot)) continue;
    if (keySlots_[position] != wanted.slot) return std::nullopt;
    const bool reverses = wanted.isDescending != key_[position].isDescending;
    // A key sorts NULLs first, so a backward scan returns them last.
    const bool hasNulls = key_[position].isNullable && !neverNull_.contains(wanted.slot);
    if (reverses != isBackward.value_or(reverses) || (hasNulls && wanted.nullsLast != reverses)) {
      return std::nullopt;
    }
    isBackward = reverses;
    settled.insert(wanted.slot);
  }
  return isBackward.value_or(false) ? Direction::Backward : Direction::Forward;
}

bool KeyOrder::groups(std::span<const SlotId> slots) const {
  std::set<SlotId> left(slots.begin(), slots.end());
  for (const SlotId slot : fixed_) left.erase(slot);
  for (const SlotId slot : keySlots_) {
    if (left.erase(slot) == 0 && !fixed_.contains(slot)) return left.empty();
  }
  return true;
}

}  // namespace bennu
