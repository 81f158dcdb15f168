#include "sql/binder/name_uses.h"

#include <algorithm>

namespace bennu {

bool NameUses::meanTheSameAs(const NameUses& other) const {
  // Among as many columns as before, another label is that of the same column after a renaming.
  const auto isSameColumn = [](const Position& one, const Position& another) {
    return one.label == another.label || one.width == another.width;
  };
  return names_ == other.names_ && std::ranges::equal(positions_, other.positions_, isSameColumn);
}

}  // namespace bennu
