#include "base/common/arena.h"

#include <algorithm>

namespace bennu {
namespace {

constexpr std::size_t smallestBlock = 256;
constexpr std::size_t largestBlock = std::size_t{256} << 10;

}  // namespace

void Arena::addBlock(std::size_t atLeast) {
  const std::size_t size =
      std::max(atLeast, std::clamp(bytesHeld_ * 2, smallestBlock, largestBlock));
  if (bytesHeld_ + size > limit_) throw LimitReached();
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  blocks_.push_back({std::make_unique_for_overwrite<char[]>(size), size});
  bytesHeld_ += size;
  blockEnd_ = blocks_.back().bytes.get() + size;
  left_ = size;
}

void Arena::rewind(Mark mark) {
  while (blocks_.size() > mark.blocks) {
    bytesHeld_ -= blocks_.back().size;
    blocks_.pop_back();
  }
  blockEnd_ = blocks_.empty() ? nullptr : blocks_.back().bytes.get() + blocks_.back().size;
  left_ = mark.left;
}

void Arena::clearBlocks() {
  if (blocks_.back().size > largestBlock) return rewind({});
  std::swap(blocks_.front(), blocks_.back());
  rewind({1, blocks_.front().size});
}

}  // namespace bennu
