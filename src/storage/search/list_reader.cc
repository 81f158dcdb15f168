#include "storage/search/list_reader.h"

#include <optional>

namespace bennu {

bool ListCursor::seek(std::string_view term, std::string_view from) {
  const bool isSameList = !prefix_.empty() && postings::parseKey(prefix_).term == term;
  if (!isSameList || from < from_) {
    prefix_ = postings::keyOf(kind_, term);
    isOnRecord_ = cursor_.start(KeySpan{std::string(from), ""}.under(prefix_));
  } else if (isOnRecord_ && rowKey() < from) {
    isOnRecord_ =
        cursor_.step() && (rowKey() >= from || cursor_.skipTo(std::string(prefix_).append(from)));
  }
  from_ = from;
  return isOnRecord_;
}

bool ListCursor::step() {
  from_.assign(rowKey()).push_back('\0');
  return isOnRecord_ = cursor_.step();
}

bool ListReader::read(std::string_view term, std::string_view from, PostingPage& page) {
  constexpr std::size_t maxChanges = 2 * PostingBlockBuilder::usualPostings;
  const bool hasBlock = blocks_.seek(term, from);
  page.block.load(hasBlock ? blocks_.value() : "");
  if (hasBlock) page.lastKey = blocks_.rowKey();

  bytes_.clear();
  changed_.clear();
  for (bool more = changes_.seek(term, from);
       more && changed_.size() < maxChanges && (!hasBlock || changes_.rowKey() <= page.lastKey);
       more = changes_.step())
    changed_.push_back(
        postings::decodeChange(bytes_.copy(changes_.rowKey()), bytes_.copy(changes_.value())));
  if (changed_.empty()) return hasBlock;

  if (!hasBlock || changed_.size() == maxChanges) page.lastKey = changed_.back().rowKey;
  applyChanges(page.block, changed_, [&](const Posting& posting) {
    if (posting.rowKey >= from && posting.rowKey <= page.lastKey) builder_.add(posting);
  });
  page.block.load(builder_.finish());
  return true;
}

TermCursor::TermCursor(const StoreView& view, std::string_view prefix, bool fillsCache)
    : sides_{Side(view, postings::Kind::Block, fillsCache),
             Side(view, postings::Kind::Change, fillsCache)} {
  for (Side& side : sides_)
    side.isOnRecord =
        side.cursor.start(KeySpan().under(postings::prefixOf(side.kind).append(prefix)));
}

bool TermCursor::next() {
  std::optional<std::string_view> least;
  for (const Side& side : sides_) {
    if (side.isOnRecord && (!least || side.term() < *least)) least = side.term();
  }
  if (!least) return false;
  term_ = *least;
  for (Side& side : sides_) {
    if (!side.isOnRecord || side.term() != term_) continue;
    side.isOnRecord =
        side.cursor.step() && (side.term() != term_ ||
                               side.cursor.skipTo(successorOf(postings::keyOf(side.kind, term_))));
  }
  return true;
}

}  // namespace bennu
