#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>
#include <string_view>
#include <vector>

namespace bennu {

// A bump allocator for unaligned bytes. Allocations never move, and are released together.
class Arena {
 public:
  // An allocation throws this if it would take the arena past its limit.
  struct LimitReached : std::exception {};

  // A saved allocation state that rewind() can return to.
  struct Mark {
    std::size_t blocks = 0;
    std::size_t left = 0;
  };

  char* allocate(std::size_t size) {
    if (size > left_) addBlock(size);
    left_ -= size;
    return blockEnd_ - left_ - size;
  }

  std::string_view copy(std::string_view bytes) {
    if (bytes.empty()) return "";
    char* stored = allocate(bytes.size());
    std::memcpy(stored, bytes.data(), bytes.size());
    return {stored, bytes.size()};
  }

  [[nodiscard]] Mark mark() const { return {blocks_.size(), left_}; }
  // Releases what was allocated after `mark`.
  void rewind(Mark mark);
  // Releases all allocations, but keeps one block of moderate size for reuse.
  void clear() {
    if (!blocks_.empty()) clearBlocks();
  }

  void setLimit(std::size_t bytes) { limit_ = bytes; }
  [[nodiscard]] std::size_t bytesHeld() const { return bytesHeld_; }

 private:
  struct Block {
    std::unique_ptr<char[]> bytes;  // NOLINT(*-avoid-c-arrays)
    std::size_t size;
  };

  void addBlock(std::size_t atLeast);
  void clearBlocks();

  std::vector<Block> blocks_;
  char* blockEnd_ = nullptr;
  std::size_t left_ = 0;
  std::size_t bytesHeld_ = 0;
  std::size_t limit_ = SIZE_MAX;
};

}  // namespace bennu
