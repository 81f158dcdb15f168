#include "storage/search/posting_cursor.h"

#include <algorithm>
#include <utility>

namespace bennu {

const PostingPage* PostingCursor::seekPage(std::string_view rowKey) {
  if (!isAtEnd_ && (page_.lastKey.empty() || page_.lastKey < rowKey)) {
    isAtEnd_ = !reader_.read(term_, rowKey, page_);
    isOnPosting_ = false;
    index_ = 0;
  }
  return isAtEnd_ ? nullptr : &page_;
}

bool PostingCursor::seekAhead(std::string_view rowKey) {
  std::string afterPage;
  while (seekPage(rowKey)) {
    page_.block.decodeKeys();
    // The wanted posting is usually near, so the search gallops before it halves.
    std::size_t end = index_;
    for (std::size_t stride = 1; end < page_.block.size() && page_.block.key(end) < rowKey;
         stride *= 2) {
      index_ = end + 1;
      end = std::min(end + stride, page_.block.size());
    }
    while (index_ < end) {
      const std::size_t middle = (index_ + end) / 2;
      if (page_.block.key(middle) < rowKey) {
        index_ = middle + 1;
      } else {
        end = middle;
      }
    }
    if (index_ < page_.block.size()) return isOnPosting_ = true;
    rowKey = afterPage = page_.lastKey + '\0';
  }
  return false;
}

TermRows::TermRows(const StoreView& view, ListReader& reader, const TermQuery::Term& term,
                   absl::FunctionRef<void()> noteCursor) {
  if (!term.isPrefix) {
    sole_ = cursors_.emplace_back(std::make_unique<PostingCursor>(reader, term.text)).get();
    return;
  }
  for (TermCursor terms(view, term.text, /*fillsCache=*/true); terms.next();) {
    cursors_.push_back(std::make_unique<PostingCursor>(reader, terms.term()));
    noteCursor();
  }
}

bool TermRows::seekInHeap(std::string_view rowKey) {
  const auto isLater = [](const PostingCursor* one, const PostingCursor* other) {
    return one->key() > other->key();
  };
  if (!std::exchange(isStarted_, true)) {
    for (const std::unique_ptr<PostingCursor>& cursor : cursors_) {
      if (cursor->seek(rowKey)) heap_.push_back(cursor.get());
    }
    std::ranges::make_heap(heap_, isLater);
  }
  while (!heap_.empty() && heap_.front()->key() < rowKey) {
    std::ranges::pop_heap(heap_, isLater);
    if (heap_.back()->seek(rowKey)) {
      std::ranges::push_heap(heap_, isLater);
    } else {
      heap_.pop_back();
    }
  }
  return !heap_.empty();
}

template <typename Visit>
void TermRows::forEachCurrent(const Visit& visit, std::size_t node) {
  if (sole_) return visit(*sole_);
  if (node >= heap_.size() || heap_[node]->key() != key()) return;
  visit(*heap_[node]);
  forEachCurrent(visit, 2 * node + 1);
  forEachCurrent(visit, 2 * node + 2);
}

std::uint32_t TermRows::frequency() {
  std::uint32_t sum = 0;
  forEachCurrent([&](PostingCursor& cursor) { sum += cursor.counts().frequency; });
  return sum;
}

void TermRows::readPositions(std::vector<std::uint32_t>& positions) {
  positions.clear();
  forEachCurrent([&](PostingCursor& cursor) { decodePositions(cursor.positions(), positions); });
  if (!sole_) std::ranges::sort(positions);
}

}  // namespace bennu
