#include "storage/kv/cached_cursor.h"

#include <utility>

#include "storage/codec/row_decoder.h"

namespace bennu {

bool CachedCursor::start(KeySpan span) {
  reportMiss();
  bound_ = std::move(isForward() ? span.low : span.high);
  end_ = std::move(isForward() ? span.high : span.low);
  return seek();
}

bool CachedCursor::skipTo(std::string_view bound) {
  reportMiss();
  bound_ = bound;
  return seek();
}

bool CachedCursor::seek() {
  using Found = CachedRows::Found;
  while (isForward() ? bound_ < end_ : bound_ > end_) {
    if (!cache_) return seekStored();
    limit_ = end_;
    const Found found = cache_->findPage(bound_, direction_, snapshot_, page_, limit_);
    hasMissed_ = found == Found::NotCached;
    if (found != Found::Row) return seekStored();
    if (enterPage()) return true;
    bound_.swap(limit_);
  }
  return false;
}

bool CachedCursor::enterPage() {
  const std::string& low = isForward() ? bound_ : limit_;
  const std::string& high = isForward() ? limit_ : bound_;
  const std::size_t first = low == page_.low() ? 0 : page_.countBelow(low);
  const std::size_t end = high == page_.high() ? page_.size() : page_.countBelow(high);
  if (first == end) return false;
  page_.prefetchRows(first, end);
  row_ = isForward() ? first : end - 1;
  lastRow_ = isForward() ? end - 1 : first;
  prefixSize_ = page_.prefix().size();
  if (keyBytes_.size() < prefixSize_) keyBytes_.resize(2 * prefixSize_);
  page_.prefix().copy(keyBytes_.data(), prefixSize_);
  readRow();
  return true;
}

void CachedCursor::readRestOfPage(std::string_view bound, std::size_t maxRows, RowDecoder& rows) {
  if (!page_) return;
  std::size_t count = std::min(isForward() ? lastRow_ - row_ : row_ - lastRow_, maxRows);
  if (count > 0 && !bound.empty()) {
    // The current row has not reached the bound.
    const std::size_t below = page_.countBelow(bound);
    count = std::min(count, isForward() ? below - row_ - 1 : row_ - below);
  }
  if (count == 0) return;
  const std::size_t step = isForward() ? 1 : SIZE_MAX;
  const auto rowAt = [&page = page_, first = row_ + step, step](std::size_t i) {
    return std::pair(page.suffix(first + i * step), page.value(first + i * step));
  };
  rows.addRun(page_.prefix(), count, rowAt, page_.owner());
  row_ += count * step;
  readRow();
}

bool CachedCursor::leavePage() {
  bound_ = limit_;
  return seek();
}

bool CachedCursor::seekStored() {
  page_ = {};
  storedSteps_ = 0;
  if (!stored_) stored_.emplace(space_, snapshot_, direction_, fillsCache_);
  const bool isFound = stored_->start(isForward() ? KeySpan{bound_, end_} : KeySpan{end_, bound_});
  key_ = stored_->key();
  return isFound;
}

bool CachedCursor::stepStored() {
  ++storedSteps_;
  const bool isFound = stored_->step();
  key_ = stored_->key();
  return isFound;
}

// Only short reads fill the cache. A long scan, or one with many seeks, would push their rows out.
void CachedCursor::reportMiss() noexcept {
  constexpr std::size_t maxSteps = 2000;
  constexpr std::size_t maxMisses = 32;
  if (!std::exchange(hasMissed_, false)) return;
  misses_ += storedSteps_ > maxSteps ? maxMisses : 0;
  try {
    if (misses_++ < maxMisses) cache_->request(bound_, direction_);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the request is optional.
  }
}

}  // namespace bennu
