#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "base/common/bytes.h"
#include "storage/search/list_reader.h"

namespace bennu {

// Iterates forwards over the postings of one term.
class PostingCursor {
 public:
  // `reader` must outlive the cursor.
  PostingCursor(ListReader& reader, std::string term) : reader_(reader), term_(std::move(term)) {}

  // Moves to the first posting at or above `rowKey`, unless the cursor is there or beyond already.
  // Returns false if there is none. `rowKey` must not point into this cursor.
  bool seek(std::string_view rowKey) {
    return (isOnPosting_ && key() >= rowKey) || seekAhead(rowKey);
  }
  // Requires that the cursor is on a posting.
  bool step() {
    if (index_ + 1 == page_.block.size()) return seekAhead(page_.lastKey + '\0');
    moveTo(index_ + 1);
    return true;
  }

  enum class Meeting : std::uint8_t {
    Here,   // The other cursor is on this one's row, and this one has not moved.
    Ahead,  // This cursor has moved.
    Never   // The two have no more rows in common.
  };
  // Moves both cursors some way towards the next row that they have in common. Requires that this
  // one is on a posting.
  [[nodiscard]] Meeting approach(PostingCursor& other);

  // Works like seek(), but stops at the page, whose keys it does not decode. Returns null if there
  // is none.
  [[nodiscard]] const PostingPage* seekPage(std::string_view rowKey);

  [[nodiscard]] bool isOnPosting() const { return isOnPosting_; }
  // The key is valid until the next move.
  [[nodiscard]] std::string_view key() const {
    return tails_.empty() ? page_.block.key(index_) : std::string_view(key_.data(), keySize_);
  }
  // Returns the first 16 bytes of the key as a big-endian number, padded with zeros.
  [[nodiscard]] UInt128 keyStart() const;
  [[nodiscard]] Impact counts() const { return page_.block.counts(index_); }
  [[nodiscard]] std::string_view positions() { return page_.block.positions(index_); }
  [[nodiscard]] Posting posting() { return page_.block.posting(index_); }

 private:
  bool seekAhead(std::string_view rowKey);
  void decodePage();
  // Moves to the page's first posting at or above `rowKey`. Returns false if there is none.
  bool seekInPage(std::string_view rowKey);
  [[nodiscard]] std::string_view head() const {
    return {key_.data(), keySize_ - tailWidthOf(keySize_)};
  }

  void moveTo(std::size_t index) {
    index_ = index;
    if (tails_.empty()) return;
    const std::size_t width = tailWidthOf(keySize_);
    const std::uint64_t swapped = __builtin_bswap64(tails_[index] << (64 - 8 * width));
    std::memcpy(key_.data() + keySize_ - width, &swapped, sizeof swapped);
  }

  ListReader& reader_;
  std::string term_;
  PostingPage page_;
  std::size_t index_ = 0;
  // If the page's keys differ only in their tails, they are compared as numbers, and only the
  // current one is spelled out.
  std::span<const std::uint64_t> tails_;
  std::string key_;
  std::size_t keySize_ = 0;
  UInt128 headStart_ = 0;
  bool isDecoded_ = false;
  bool isOnPosting_ = false;
  bool isAtEnd_ = false;
};

// Moves `lead` to `other` if that is ahead of it. Both are cursors of one kind.
template <typename Rows>
[[nodiscard]] PostingCursor::Meeting approachBySeeking(Rows& lead, Rows& other) {
  using enum PostingCursor::Meeting;
  if (!other.seek(lead.key())) return Never;
  if (other.key() == lead.key()) return Here;
  return lead.seek(other.key()) ? Ahead : Never;
}

}  // namespace bennu
