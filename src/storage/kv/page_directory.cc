#include "storage/kv/page_directory.h"
#include "base/common/bytes.h"

#include <algorithm>
#include <iterator>

namespace bennu {
namespace {

constexpr std::size_t maxSlotsInLeaf = 128;

bool isUpTo(std::string_view start, std::string_view key, bool includesKey) {
  return includesKey ? start <= key : start < key;
}

}  // namespace

// Requires that `key` is not below `low`.
std::size_t PageDirectory::Leaf::countUpTo(std::string_view key, bool includesKey) const {
  if (!key.starts_with(std::string_view(low).substr(0, prefixSize))) return slots.size();
  const auto wanted = headOf<std::uint64_t>(key.substr(prefixSize));
  const auto isCounted = [&](const std::uint64_t& head) {
    if (head != wanted) return head < wanted;
    return isUpTo(slots[&head - heads.data()].page.low(), key, includesKey);
  };
  return std::ranges::partition_point(heads, isCounted) - heads.begin();
}

void PageDirectory::Leaf::computeHeads() {
  low = slots.front().page.low();
  prefixSize = commonPrefixOf(low, slots.back().page.low()).size();
  heads.clear();
  for (const Slot& slot : slots)
    heads.push_back(headOf<std::uint64_t>(slot.page.low().substr(prefixSize)));
}

PageDirectory::Position PageDirectory::positionAfter(std::string_view key, bool includesKey) {
  const auto after = std::ranges::partition_point(
      leaves_, [&](const Leaf& leaf) { return isUpTo(leaf.low, key, includesKey); });
  if (after == leaves_.begin()) return {};
  Leaf& leaf = *std::prev(after);
  return {&leaf, leaf.countUpTo(key, includesKey)};
}

PageDirectory::Slot* PageDirectory::find(std::string_view bound, Direction direction) {
  const bool isForward = direction == Direction::Forward;
  const auto [leaf, index] = positionAfter(bound, isForward);
  if (!leaf) return nullptr;
  Slot& slot = leaf->slots[index - 1];
  slot.page.prefetchIndex();
  return isUpTo(bound, slot.page.high(), !isForward) ? &slot : nullptr;
}

PageDirectory::Slot* PageDirectory::lastBelow(std::string_view key) {
  const auto [leaf, index] = positionAfter(key, /*includesKey=*/false);
  return leaf ? &leaf->slots[index - 1] : nullptr;
}

PageDirectory::Slot* PageDirectory::firstFrom(std::string_view key) {
  const auto [leaf, index] = positionAfter(key, /*includesKey=*/false);
  if (leaf && index < leaf->slots.size()) return &leaf->slots[index];
  const std::size_t next = leaf ? leaf - leaves_.data() + 1 : 0;
  return next < leaves_.size() ? &leaves_[next].slots.front() : nullptr;
}

void PageDirectory::put(Slot slot) {
  const std::string_view low = slot.page.low();
  auto [leaf, index] = positionAfter(low, /*includesKey=*/true);
  if (leaf && leaf->slots[index - 1].page.low() == low) {
    leaf->slots[index - 1] = std::move(slot);
    return;
  }
  if (!leaf) leaf = leaves_.empty() ? &leaves_.emplace_back() : &leaves_.front();
  const auto at = static_cast<std::ptrdiff_t>(index);
  leaf->slots.insert(leaf->slots.begin() + at, std::move(slot));
  if (index > 0 && commonPrefixOf(leaf->low, low).size() >= leaf->prefixSize) {
    leaf->heads.insert(leaf->heads.begin() + at,
                       headOf<std::uint64_t>(low.substr(leaf->prefixSize)));
  } else {
    leaf->computeHeads();
  }
  if (leaf->slots.size() == maxSlotsInLeaf) split(*leaf);
}

void PageDirectory::split(Leaf& leaf) {
  const auto middle = leaf.slots.begin() + maxSlotsInLeaf / 2;
  Leaf upper{.slots = {std::make_move_iterator(middle), std::make_move_iterator(leaf.slots.end())}};
  leaf.slots.erase(middle, leaf.slots.end());
  leaf.computeHeads();
  upper.computeHeads();
  leaves_.insert(leaves_.begin() + (&leaf - leaves_.data()) + 1, std::move(upper));
}

void PageDirectory::erase(std::string_view low) {
  const auto [leaf, index] = positionAfter(low, /*includesKey=*/true);
  const auto at = static_cast<std::ptrdiff_t>(index - 1);
  leaf->slots.erase(leaf->slots.begin() + at);
  leaf->heads.erase(leaf->heads.begin() + at);
  if (leaf->slots.empty()) {
    leaves_.erase(leaves_.begin() + (leaf - leaves_.data()));
  } else if (at == 0) {
    leaf->low = leaf->slots.front().page.low();
  }
}

}  // namespace bennu
