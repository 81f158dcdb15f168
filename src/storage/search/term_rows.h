#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/search/term_query.h"
#include "storage/search/posting_cursor.h"

namespace bennu {

// Iterates forwards over the rows that have one term of a query, which may be a prefix of many
// terms.
class TermRows {
 public:
  // `view` and `reader` must outlive this object. `noteCursor` is called for each term that a
  // prefix stands for, and may throw.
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
