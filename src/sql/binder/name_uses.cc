#include "sql/binder/name_uses.h"

#include <algorithm>

namespace bennu {

void NameUses::addPosition(std::span<const std::string> labels, std::size_t index) {
  const auto namesakes = static_cast<std::size_t>(std::ranges::count(labels, labels[index]));
  positions_.push_back({labels[index], namesakes, labels.size()});
}

bool NameUses::meanTheSameAs(const NameUses& other) const {
  // Among as many columns as before, another label is that of the same column after a renaming.
  const auto isSameColumn = [](const Position& one, const Position& another) {
    return one.width == another.width ||
           (one.label == another.label && one.namesakes == another.namesakes);
  };
  return names_ == other.names_ && std::ranges::equal(positions_, other.positions_, isSameColumn);
}

}  // namespace bennu
