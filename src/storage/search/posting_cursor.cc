#include "storage/search/posting_cursor.h"

#include <algorithm>

namespace bennu {
namespace {

UInt128 startOf(std::string_view key) {
  const std::string_view rest = key.substr(std::min(key.size(), sizeof(std::uint64_t)));
  return UInt128{headOf<std::uint64_t>(key)} << 64 | headOf<std::uint64_t>(rest);
}

}  // namespace

const PostingPage* PostingCursor::seekPage(std::string_view rowKey) {
  if (!isAtEnd_ && (page_.lastKey.empty() || page_.lastKey < rowKey)) {
    isAtEnd_ = !reader_.read(term_, rowKey, page_);
    isOnPosting_ = isDecoded_ = false;
    index_ = 0;
  }
  return isAtEnd_ ? nullptr : &page_;
}

void PostingCursor::decodePage() {
  isDecoded_ = true;
  tails_ = page_.block.decodeTails();
  if (tails_.empty()) return page_.block.decodeKeys();
  // A whole word is written for each tail, so there must be room for one beyond the key.
  keySize_ = key_.assign(page_.block.firstKey()).size();
  key_.resize(std::max(keySize_, sizeof(std::uint64_t)));
  headStart_ = startOf(head());
}

bool PostingCursor::seekInPage(std::string_view rowKey) {
  const bool comparesTails =
      !tails_.empty() && rowKey.size() == keySize_ && rowKey.starts_with(head());
  const std::uint64_t wanted = comparesTails ? tailOf(rowKey) : 0;
  const auto isBefore = [&](std::size_t index) {
    if (comparesTails) return tails_[index] < wanted;
    moveTo(index);
    return key() < rowKey;
  };
  // The wanted posting is usually near, so the search gallops before it halves.
  const std::size_t size = page_.block.size();
  std::size_t first = index_;
  std::size_t end = first;
  for (std::size_t stride = 1; end < size && isBefore(end); stride *= 2) {
    first = end + 1;
    end = std::min(end + stride, size);
  }
  while (first < end) {
    const std::size_t middle = (first + end) / 2;
    if (isBefore(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  if (first < size) moveTo(first);
  return isOnPosting_ = first < size;
}

bool PostingCursor::seekAhead(std::string_view rowKey) {
  std::string afterPage;
  while (seekPage(rowKey)) {
    if (!isDecoded_) decodePage();
    if (seekInPage(rowKey)) return true;
    rowKey = afterPage = page_.lastKey + '\0';
  }
  return false;
}

PostingCursor::Meeting PostingCursor::approach(PostingCursor& other) {
  if (tails_.empty() || !other.isOnPosting_ || other.tails_.empty() || keySize_ != other.keySize_ ||
      headStart_ != other.headStart_ ||
      (head().size() > sizeof headStart_ && head() != other.head()))
    return approachBySeeking(*this, other);

  // The loop has no branch that depends on which tail is the lower, which could not be predicted.
  std::size_t mine = index_;
  std::size_t theirs = other.index_;
  while (mine < tails_.size() && theirs < other.tails_.size() &&
         tails_[mine] != other.tails_[theirs]) {
    const std::size_t isLower = tails_[mine] < other.tails_[theirs] ? 1 : 0;
    mine += isLower;
    theirs += 1 - isLower;
  }
  const bool hasMoved = std::min(mine, tails_.size() - 1) != index_;
  const bool haveMet = mine < tails_.size() && theirs < other.tails_.size();
  moveTo(std::min(mine, tails_.size() - 1));
  other.moveTo(std::min(theirs, other.tails_.size() - 1));
  const Meeting meeting = haveMet ? Meeting::Here : approachBySeeking(*this, other);
  return meeting == Meeting::Here && hasMoved ? Meeting::Ahead : meeting;
}

UInt128 PostingCursor::keyStart() const {
  if (tails_.empty() || keySize_ > sizeof(UInt128)) return startOf(key());
  return headStart_ | UInt128{tails_[index_]} << 8 * (sizeof(UInt128) - keySize_);
}

}  // namespace bennu
