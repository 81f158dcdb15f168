#include "storage/columnar/chunk.h"

#include <algorithm>

namespace bennu {

std::size_t ChunkList::firstEndingAbove(std::string_view key) const {
  const auto endsBefore = [key](const ChunkPtr& chunk) { return chunk->span.high <= key; };
  return std::ranges::partition_point(sealed, endsBefore) - sealed.begin();
}

Chunk* ChunkList::find(std::string_view key) const {
  const std::size_t index = firstEndingAbove(key);
  return index < sealed.size() && sealed[index]->span.low <= key ? sealed[index].get() : nullptr;
}

}  // namespace bennu
