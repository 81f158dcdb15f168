#include "storage/search/term_rows.h"

#include <algorithm>
#include <utility>

namespace bennu {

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

PostingCursor::Meeting TermRows::approach(TermRows& other) {
  return sole_ && other.sole_ ? sole_->approach(*other.sole_) : approachBySeeking(*this, other);
}

void TermRows::siftFirst(bool hasPosting) {
  const HeapEntry moved =
      hasPosting ? HeapEntry{heap_.front().cursor->keyStart(), heap_.front().cursor} : heap_.back();
  if (!hasPosting) heap_.pop_back();
  std::size_t node = 0;
  for (std::size_t child = 1; child < heap_.size(); child = 2 * node + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].isBelow(heap_[child])) ++child;
    if (!heap_[child].isBelow(moved)) break;
    heap_[std::exchange(node, child)] = heap_[child];
  }
  if (!heap_.empty()) heap_[node] = moved;
}

bool TermRows::seekInHeap(std::string_view rowKey) {
  if (!std::exchange(isStarted_, true)) {
    for (const std::unique_ptr<PostingCursor>& cursor : cursors_) {
      if (cursor->seek(rowKey)) heap_.push_back({cursor->keyStart(), cursor.get()});
    }
    // A sorted list is a heap.
    std::ranges::sort(heap_, &HeapEntry::isBelow);
  }
  while (!heap_.empty() && key() < rowKey) siftFirst(heap_.front().cursor->seek(rowKey));
  return !heap_.empty();
}

bool TermRows::stepInHeap() {
  const UInt128 start = heap_.front().start;
  const std::size_t size = key().size();
  const bool isShort = size <= sizeof start;
  if (!isShort) left_ = key();
  do {
    siftFirst(heap_.front().cursor->step());
  } while (!heap_.empty() && heap_.front().start == start &&
           (isShort ? key().size() == size : key() == left_));
  return !heap_.empty();
}

template <typename Visit>
void TermRows::forEachCurrent(const Visit& visit, std::size_t node) {
  if (sole_) return visit(*sole_);
  if (node >= heap_.size() || heap_.front().isBelow(heap_[node])) return;
  visit(*heap_[node].cursor);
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
