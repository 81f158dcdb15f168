// A block holds consecutive postings of one term. docs/internals/storage-format.md has its bytes.
#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/common/bytes.h"
#include "storage/codec/postings.h"

namespace bennu {

// A block lists the impacts that no other of its postings beats in both fields. Its best BM25 score
// is that of one of them, whatever the corpus.
struct Impact {
  std::uint32_t frequency = 0;
  std::uint32_t length = 0;
};
using Impacts = absl::InlinedVector<Impact, 8>;

// The tail of a key is its last eight bytes, or all of a shorter key, read as a number.
[[nodiscard]] constexpr std::size_t tailWidthOf(std::size_t keySize) {
  return std::min(keySize, sizeof(std::uint64_t));
}
[[nodiscard]] std::uint64_t tailOf(std::string_view key);

class PostingBlockBuilder {
 public:
  static constexpr std::size_t usualPostings = 128;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool isFull() const {
    return size_ >= usualPostings || keys_.size() + positions_.size() >= maxBytes;
  }
  [[nodiscard]] std::string_view lastKey() const { return lastKey_; }

  // Row keys must be added in ascending order.
  void add(const Posting& posting);
  // Returns the block, and starts another. The result and lastKey() are valid until the next
  // change.
  std::string_view finish();

 private:
  static constexpr std::size_t maxBytes = std::size_t{16} << 10;

  void addKey(std::string_view key);
  void addImpact(Impact impact);

  std::size_t size_ = 0;
  std::uint64_t words_ = 0;
  Impacts impacts_;
  std::string lastKey_;
  std::string keys_;
  std::vector<std::uint32_t> lengths_;
  std::vector<std::uint32_t> repeats_;  // Each frequency, less one.
  std::string positions_;
  std::string block_;
};

// Reads a block. It decodes each part only when that is first needed. Damage throws Corruption.
class PostingBlock {
 public:
  PostingBlock() = default;
  PostingBlock(const PostingBlock&) = delete;
  PostingBlock& operator=(const PostingBlock&) = delete;
  ~PostingBlock() = default;

  // Copies the bytes.
  void load(std::string_view bytes);

  [[nodiscard]] std::size_t size() const { return size_; }
  // Returns the sum of the postings' lengths.
  [[nodiscard]] std::uint64_t words() const { return words_; }
  [[nodiscard]] std::span<const Impact> impacts() const { return impacts_; }
  // Requires that the block is not empty.
  [[nodiscard]] std::string_view firstKey() const;

  // Returns the tails of the keys if the keys differ in nothing else, as integers do. Otherwise it
  // returns nothing.
  [[nodiscard]] std::span<const std::uint64_t> decodeTails();
  void decodeKeys();
  // Requires that the keys are decoded.
  [[nodiscard]] std::string_view key(std::size_t index) const {
    return {keyBytes_.data() + keyEnds_[index], keyEnds_[index + 1] - keyEnds_[index]};
  }

  [[nodiscard]] Impact counts(std::size_t index) const {
    return {repeats_[index] + 1, lengths_[index]};
  }
  // This is quickest if the indexes ascend.
  [[nodiscard]] std::string_view positions(std::size_t index);
  [[nodiscard]] Posting posting(std::size_t index);

 private:
  // Numbers that all take the same number of bytes, which may be none.
  struct Numbers {
    const char* bytes = nullptr;
    std::size_t width = 0;

    [[nodiscard]] std::uint32_t operator[](std::size_t index) const {
      if (width == 1) return loadLittleEndian<std::uint8_t>(bytes + index);
      if (width == 0) return 0;
      return width == 2 ? loadLittleEndian<std::uint16_t>(bytes + 2 * index)
                        : loadLittleEndian<std::uint32_t>(bytes + 4 * index);
    }
  };

  [[nodiscard]] Numbers takeNumbers(std::string_view& bytes) const;

  std::string bytes_;
  std::size_t size_ = 0;
  std::uint64_t words_ = 0;
  Impacts impacts_;
  std::string_view encodedKeys_;
  Numbers lengths_;
  Numbers repeats_;
  std::string_view encodedPositions_;

  std::string keyBytes_;
  std::vector<std::uint32_t> keyEnds_;
  std::vector<std::uint64_t> tails_;
  // The positions of the posting `positioned_` start at `positionOffset_`.
  std::size_t positioned_ = 0;
  std::size_t positionOffset_ = 0;
};

// Calls `visit` for each posting of `block` as `changes` leave them, in order. The changes must be
// in order too.
template <typename Visit>
void applyChanges(PostingBlock& block, std::span<const Posting> changes, const Visit& visit) {
  block.decodeKeys();
  std::size_t next = 0;
  for (const Posting& change : changes) {
    for (; next < block.size() && block.key(next) < change.rowKey; ++next)
      visit(block.posting(next));
    if (next < block.size() && block.key(next) == change.rowKey) ++next;
    if (change.frequency > 0) visit(change);
  }
  for (; next < block.size(); ++next) visit(block.posting(next));
}

}  // namespace bennu
