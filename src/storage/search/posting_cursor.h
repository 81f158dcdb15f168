#pragma once

#include <absl/functional/function_ref.h>

#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/search/term_query.h"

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

// Iterates forwards over the rows that have one term of a query, which may be a prefix of many
// terms.
class TermRows {
 public:
  // `view` and `reader` must outlive this object. `noteCursor` is called for each term that a
  // prefix
  // stands for, and may throw.
  TermRows(const StoreView& view, ListReader& reader, const TermQuery::Term& term,
           absl::FunctionRef<void()> noteCursor);

  // Returns the cursor if the term is not a prefix, and otherwise null.
  [[nodiscard]] PostingCursor* soleCursor() const { return sole_; }

  // Works like PostingCursor::seek().
  bool seek(std::string_view rowKey) { return sole_ ? sole_->seek(rowKey) : seekInHeap(rowKey); }
  // Works like PostingCursor::step().
  bool step() { return sole_ ? sole_->step() : stepInHeap(); }
  // Works like PostingCursor::approach().
  [[nodiscard]] PostingCursor::Meeting approach(TermRows& other);
  [[nodiscard]] std::string_view key() const { return current().key(); }
  [[nodiscard]] std::uint32_t length() const { return current().counts().length; }
  [[nodiscard]] std::uint32_t frequency();
  // Replaces the contents of `positions`.
  void readPositions(std::vector<std::uint32_t>& positions);

 private:
  struct HeapEntry {
    UInt128 start = 0;  // The first 16 bytes of the cursor's key, which decide most comparisons.
    PostingCursor* cursor = nullptr;

    [[nodiscard]] bool isBelow(const HeapEntry& other) const {
      return start != other.start ? start < other.start : cursor->key() < other.cursor->key();
    }
  };

  [[nodiscard]] const PostingCursor& current() const {
    return sole_ ? *sole_ : *heap_.front().cursor;
  }
  bool seekInHeap(std::string_view rowKey);
  bool stepInHeap();
  // Restores the heap after its first cursor has moved, or has ended.
  void siftFirst(bool hasPosting);
  // Visits the cursors that are on the current row, in the part of the heap under `node`.
  template <typename Visit>
  void forEachCurrent(const Visit& visit, std::size_t node = 0);

  std::vector<std::unique_ptr<PostingCursor>> cursors_;
  PostingCursor* sole_ = nullptr;
  std::vector<HeapEntry> heap_;
  std::string left_;  // The key that stepInHeap() is leaving.
  bool isStarted_ = false;
};

}  // namespace bennu
