#pragma once

#include <absl/functional/function_ref.h>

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
  bool step() { return ++index_ < page_.block.size() || seekAhead(page_.lastKey + '\0'); }

  // Works like seek(), but stops at the page, whose keys it does not decode. Returns null if there
  // is none.
  [[nodiscard]] const PostingPage* seekPage(std::string_view rowKey);

  [[nodiscard]] std::string_view key() const { return page_.block.key(index_); }
  [[nodiscard]] Impact counts() { return page_.block.counts(index_); }
  [[nodiscard]] std::string_view positions() { return page_.block.positions(index_); }
  [[nodiscard]] Posting posting() { return page_.block.posting(index_); }

 private:
  bool seekAhead(std::string_view rowKey);

  ListReader& reader_;
  std::string term_;
  PostingPage page_;
  std::size_t index_ = 0;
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
  [[nodiscard]] std::string_view key() const { return (sole_ ? sole_ : heap_.front())->key(); }
  [[nodiscard]] std::uint32_t length() { return (sole_ ? sole_ : heap_.front())->counts().length; }
  [[nodiscard]] std::uint32_t frequency();
  // Replaces the contents of `positions`.
  void readPositions(std::vector<std::uint32_t>& positions);

 private:
  bool seekInHeap(std::string_view rowKey);
  // Visits the cursors that are on the current row, in the part of the heap under `node`.
  template <typename Visit>
  void forEachCurrent(const Visit& visit, std::size_t node = 0);

  std::vector<std::unique_ptr<PostingCursor>> cursors_;
  PostingCursor* sole_ = nullptr;
  std::vector<PostingCursor*> heap_;
  bool isStarted_ = false;
};

}  // namespace bennu
