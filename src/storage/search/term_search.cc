#include "storage/search/term_search.h"

#include <algorithm>
#include <set>
#include <utility>

#include "storage/codec/key_navigation.h"
#include "storage/scan/store_reads.h"

namespace bennu {
namespace {

constexpr std::uint64_t movesForCheck = 1 << 14;

}  // namespace

std::vector<KeySpan> spansOf(const RowLayout& table, const ScanKeys& wanted) {
  if (wanted.keys.isEverything() && wanted.rangeValues.isEverything()) return {KeySpan()};
  std::vector<KeySpan> spans;
  if (wanted.keys.isEmpty()) return spans;
  std::vector<int> buckets;
  listBuckets(table, wanted, buckets);
  const KeySpan bounds = boundsOf(wanted.keys);
  for (const int bucket : buckets) spans.push_back(bounds.under(keyPrefix(table, bucket)));
  std::ranges::sort(spans, {}, &KeySpan::low);
  return spans;
}

TermSearch::TermSearch(const SearchTarget& target, const TermQuery& query)
    : query_(query), spans_(target.spans), cancellation_(target.cancellation) {
  constexpr std::size_t maxReaders = 16;
  if (target.index.reads) target.index.reads->addEverything();
  terms_.reserve(query.terms.size() + 1);
  if (target.budget) memory_.emplace(*target.budget);
  std::size_t cursors = 0;
  const auto noteCursor = [&] {
    constexpr std::size_t usualCursorBytes = 1024;
    if (++cursors % batchRows != 0) return;
    cancellation_.check();
    if (memory_) memory_->resize(cursors * usualCursorBytes, "a search by prefix");
  };
  const auto addTerm = [&](const TermQuery::Term& term) {
    if (readers_.size() < maxReaders) readers_.emplace_back(target.index);
    terms_.push_back({{target.index, readers_[terms_.size() % maxReaders], term, noteCursor}});
  };
  std::ranges::for_each(query.terms, addTerm);

  for (const TermQuery::Alternative& alternative : query.alternatives) {
    std::set<TermRows*> needed;
    for (const std::size_t phrase : alternative.wanted) {
      for (const TermQuery::Word& word : query.phrases[phrase].words)
        needed.insert(&terms_[word.term].rows);
    }
    // An alternative that only excludes goes through the list of all rows.
    if (needed.empty() && terms_.size() == query.terms.size()) addTerm({});
    if (needed.empty()) needed.insert(&terms_.back().rows);
    required_.emplace_back(needed.begin(), needed.end());
  }
  if (query.alternatives.size() != 1) return;
  lead_ = required_.front().front();
  for (Term& term : terms_) term.isNeeded = std::ranges::count(required_.front(), &term.rows) > 0;
  testsCandidates_ =
      !query.alternatives.front().excluded.empty() ||
      std::ranges::any_of(query.phrases, [](const auto& each) { return each.words.size() > 1; });
  isOneTerm_ = !testsCandidates_ && terms_.size() == 1 && lead_->soleCursor();
}

void TermSearch::leaveMatch() {
  if (!std::exchange(isOnMatch_, false)) return;
  if (lead_) target_ = key();
  target_.push_back('\0');
}

bool TermSearch::enterSpan() {
  while (!spans_.empty() && !isBelow(target_, spans_.front().high)) spans_ = spans_.subspan(1);
  if (!spans_.empty() && target_ < spans_.front().low) target_ = spans_.front().low;
  return !spans_.empty();
}

// No cursor is moved beyond its first posting from target_ on, because
// the others and the score may need that posting.
bool TermSearch::agreeOnTarget() {
  std::string_view least;
  for (std::size_t i = 0; i < required_.size();) {
    std::string_view first = target_;
    const bool mayMatch = std::ranges::all_of(required_[i], [&](TermRows* rows) {
      if (!rows->seek(target_)) return false;
      first = std::max(first, rows->key());
      return true;
    });
    if (!mayMatch) {
      required_.erase(required_.begin() + static_cast<std::ptrdiff_t>(i));
      continue;
    }
    if (first.data() == target_.data()) return true;
    if (i++ == 0 || first < least) least = first;
  }
  if (required_.empty()) spans_ = {};
  target_ = least;
  return false;
}

bool TermSearch::next(std::string_view end) { return lead_ ? nextOfOne(end) : nextOfSeveral(end); }

bool TermSearch::nextOfOne(std::string_view end) {
  using enum PostingCursor::Meeting;
  const auto followers = std::span(required_.front()).subspan(1);
  bool hasRow =
      std::exchange(isOnMatch_, false) ? lead_->step() : enterSpan() && lead_->seek(target_);
  while (hasRow) {
    if (++moves_ % movesForCheck == 0) cancellation_.check();
    if (!isBelow(key(), spans_.front().high) || !isBelow(key(), end)) {
      target_ = key();
      if (!enterSpan() || !isBelow(target_, end)) return false;
      hasRow = lead_->seek(target_);
      continue;
    }
    PostingCursor::Meeting meeting = Here;
    for (std::size_t i = 0; i < followers.size() && meeting == Here; ++i)
      meeting = lead_->approach(*followers[i]);
    if (meeting == Here) {
      ++candidate_;
      if (!testsCandidates_ || isMatch(query_, *this)) return isOnMatch_ = true;
    }
    hasRow = meeting == Here ? lead_->step() : meeting == Ahead;
  }
  spans_ = {};
  return false;
}

bool TermSearch::nextOfSeveral(std::string_view end) {
  for (leaveMatch(); enterSpan() && isBelow(target_, end);) {
    if (++moves_ % movesForCheck == 0) cancellation_.check();
    if (!agreeOnTarget()) continue;
    ++candidate_;
    if (isMatch(query_, *this)) return isOnMatch_ = true;
    target_.push_back('\0');
  }
  return false;
}

bool TermSearch::isPresent(Term& term) {
  if (lead_ && term.isNeeded) return true;
  if (std::exchange(term.testedFor, candidate_) != candidate_)
    term.isPresent = term.rows.seek(key()) && term.rows.key() == key();
  return term.isPresent;
}

std::uint32_t TermSearch::frequency(std::size_t term) {
  return isPresent(terms_[term]) ? terms_[term].rows.frequency() : 0;
}

std::span<const std::uint32_t> TermSearch::positions(std::size_t term) {
  Term& wanted = terms_[term];
  if (!isPresent(wanted)) return {};
  if (std::exchange(wanted.decodedFor, candidate_) != candidate_)
    wanted.rows.readPositions(wanted.positions);
  return wanted.positions;
}

double TermSearch::score(const Bm25& bm25) {
  if (isOneTerm_) {
    const Impact counts = terms_.front().rows.soleCursor()->counts();
    return bm25.sum([&](const TermQuery::Phrase& /*phrase*/) {
      return bm25.saturation(counts.frequency, counts.length);
    });
  }
  return scoreTarget(bm25);
}

double TermSearch::scoreOf(std::string_view rowKey, const Bm25& bm25) {
  lead_ = nullptr;
  target_ = rowKey;
  ++candidate_;
  return scoreTarget(bm25);
}

double TermSearch::scoreTarget(const Bm25& bm25) {
  const auto present = std::ranges::find_if(terms_, [&](Term& term) { return isPresent(term); });
  return present == terms_.end() ? 0 : bm25.score(*this, present->rows.length());
}

double TermSearch::boundScore(const Bm25& bm25, std::string& end) {
  leaveMatch();
  end.clear();
  if (!enterSpan()) return 0;
  const auto endAt = [&](std::string_view key) {
    if (isBelow(key, end)) end = key;
  };
  for (Term& term : terms_) {
    PostingCursor* cursor = term.rows.soleCursor();
    term.bound = cursor ? 0 : Bm25::maxSaturation;
    const PostingPage* page = cursor ? cursor->seekPage(target_) : nullptr;
    if (!page) continue;
    if (cursor->isOnPosting() && !isOneTerm_) {
      if (!cursor->seek(target_)) continue;
      if (cursor->key() > target_) {
        endAt(cursor->key());
        continue;
      }
    }
    endAt(page->lastKey + '\0');
    for (const Impact& impact : page->block.impacts())
      term.bound = std::max(term.bound, bm25.saturation(impact.frequency, impact.length));
  }
  // A phrase occurs no more often than any of its words.
  return bm25.sum([&](const TermQuery::Phrase& phrase) {
    double bound = Bm25::maxSaturation;
    for (const TermQuery::Word& word : phrase.words)
      bound = std::min(bound, terms_[word.term].bound);
    return bound;
  });
}

void TermSearch::skipTo(std::string_view key) {
  leaveMatch();
  if (key.empty()) spans_ = {};
  if (key > target_) target_ = key;
}

}  // namespace bennu
