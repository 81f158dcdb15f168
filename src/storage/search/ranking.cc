#include "storage/search/ranking.h"

#include <algorithm>
#include <limits>

#include "storage/scan/store_reads.h"

namespace bennu {
namespace {

// Adds up a term's postings, mostly from the headers of its blocks. It stops once it has `enough`
// rows.
PostingTotals sumPostings(const SearchTarget& target, ListReader& reader, std::string_view term,
                          std::uint64_t enough = UINT64_MAX) {
  PostingTotals totals;
  PostingPage page;
  for (const KeySpan& span : target.spans) {
    for (std::string from = span.low;
         totals.rows < enough && isBelow(from, span.high) && reader.read(term, from, page);
         from.assign(page.lastKey).push_back('\0')) {
      PostingBlock& block = page.block;
      if (block.size() > 0 && block.firstKey() >= from && isBelow(page.lastKey, span.high)) {
        totals.rows += block.size();
        totals.words += block.words();
        continue;
      }
      block.decodeKeys();
      for (std::size_t i = 0; i < block.size(); ++i) {
        if (block.key(i) < from || !isBelow(block.key(i), span.high)) continue;
        ++totals.rows;
        totals.words += block.counts(i).length;
      }
    }
  }
  target.cancellation.check();
  return totals;
}

// Reads the stored totals, and corrects them for the changes that are not merged yet.
PostingTotals totalsOfIndex(const StoreView& index) {
  std::string scratch;
  PostingTotals totals = PostingTotals::decode(index.find(postings::keyOfTotals(), scratch));
  ListCursor changes(index, postings::Kind::Change);
  ListCursor blocks(index, postings::Kind::Block);
  PostingPage page;
  std::size_t next = 0;
  for (bool more = changes.seek("", ""); more; more = changes.step()) {
    const Posting change = postings::decodeChange(changes.rowKey(), changes.value());
    if (page.lastKey < change.rowKey && blocks.seek("", change.rowKey)) {
      page.block.load(blocks.value());
      page.block.decodeKeys();
      page.lastKey = blocks.rowKey();
      next = 0;
    }
    while (next < page.block.size() && page.block.key(next) < change.rowKey) ++next;
    if (next < page.block.size() && page.block.key(next) == change.rowKey) {
      --totals.rows;
      totals.words -= page.block.counts(next).length;
    }
    totals.rows += change.frequency;
    totals.words += change.length;
  }
  return totals;
}

std::uint64_t countRowsWith(const SearchTarget& target, ListReader& reader, const TermQuery& query,
                            const TermQuery::Phrase& phrase) {
  const TermQuery::Term& first = query.terms[phrase.words.front().term];
  if (phrase.words.size() == 1 && !first.isPrefix)
    return sumPostings(target, reader, first.text).rows;
  TermQuery alone{.phrases = {phrase}, .alternatives = {{.wanted = {0}}}};
  for (TermQuery::Word& word : alone.phrases.front().words) {
    alone.terms.push_back(query.terms[word.term]);
    word.term = alone.terms.size() - 1;
  }
  std::uint64_t rows = 0;
  for (TermSearch search(target, alone); search.next();) ++rows;
  return rows;
}

bool ranksAbove(double score, std::string_view key, const RankedRow& other) {
  return score > other.score || (score == other.score && key < other.key);
}

bool coversWholeTable(const SearchTarget& target) {
  return target.spans.size() == 1 && target.spans.front() == KeySpan();
}

// An estimate for some spans must not depend on any other rows, which may be another tenant's.
double estimateRowsWith(const SearchTarget& target, ListReader& reader,
                        const TermQuery::Term& term) {
  constexpr std::uint64_t maxCounted = 2048;
  constexpr double bytesInPosting = 3;
  constexpr double shareWithPrefix = 0.05;
  const KeySpace& lists = target.index.store->keySpace();
  if (term.isPrefix) {
    if (!coversWholeTable(target)) return shareWithPrefix * estimateRowsWith(target, reader, {});
    const KeySpan blocks = KeySpan().under(postings::prefixOf(postings::Kind::Block) + term.text);
    return static_cast<double>(lists.approximateSize(blocks)) / bytesInPosting;
  }
  const std::uint64_t counted = sumPostings(target, reader, term.text, maxCounted).rows;
  if (counted < maxCounted) return static_cast<double>(counted);
  std::uint64_t bytes = 0;
  for (const KeySpan& span : target.spans)
    bytes += lists.approximateSize(span.under(postings::keyOf(postings::Kind::Block, term.text)));
  return std::max(static_cast<double>(counted), static_cast<double>(bytes) / bytesInPosting);
}

}  // namespace

CorpusStatistics measureCorpus(const SearchTarget& target, const TermQuery& query) {
  if (target.index.reads) target.index.reads->addEverything();
  ListReader reader(target.index);

  const PostingTotals totals =
      coversWholeTable(target) ? totalsOfIndex(target.index) : sumPostings(target, reader, "");
  CorpusStatistics corpus{totals.rows, totals.words};
  for (const TermQuery::Phrase& phrase : query.phrases)
    corpus.rowsWithPhrase.push_back(
        phrase.timesWanted > 0 ? countRowsWith(target, reader, query, phrase) : 0);
  return corpus;
}

std::vector<RankedRow> findBestRows(const SearchTarget& target, const TermQuery& query,
                                    const Bm25& bm25, std::size_t count, const RankedRow* after) {
  const auto isBetter = [](const RankedRow& one, const RankedRow& other) {
    return ranksAbove(one.score, one.key, other);
  };
  std::vector<RankedRow> best;  // This is a heap, with the worst row first.
  std::optional<TermSearch> scorer;
  if (bm25.query() != query) scorer.emplace(target, bm25.query());
  std::string end;
  for (TermSearch search(target, query); !search.isAtEnd();) {
    target.cancellation.check();
    // Keys ascend, so a later row with the same score ranks lower.
    const double bound =
        scorer ? std::numeric_limits<double>::infinity() : search.boundScore(bm25, end);
    while ((best.size() < count || bound > best.front().score) && search.next(end)) {
      const double score = scorer ? scorer->scoreOf(search.key(), bm25) : search.score(bm25);
      if (after && (ranksAbove(score, search.key(), *after) || search.key() == after->key))
        continue;
      if (best.size() == count) {
        if (score <= best.front().score) continue;
        std::ranges::pop_heap(best, isBetter);
        best.pop_back();
      }
      best.push_back({score, std::string(search.key())});
      std::ranges::push_heap(best, isBetter);
    }
    search.skipTo(end);
  }
  std::ranges::sort_heap(best, isBetter);
  return best;
}

double estimateMatches(const SearchTarget& target, const TermQuery& query) {
  ListReader reader(target.index);
  std::string scratch;
  const double all =
      coversWholeTable(target)
          ? static_cast<double>(
                PostingTotals::decode(target.index.find(postings::keyOfTotals(), scratch)).rows)
          : estimateRowsWith(target, reader, {});
  double matches = 0;
  for (const TermQuery::Alternative& alternative : query.alternatives) {
    std::vector<double> counts;
    for (const std::size_t phrase : alternative.wanted) {
      for (const TermQuery::Word& word : query.phrases[phrase].words)
        counts.push_back(estimateRowsWith(target, reader, query.terms[word.term]));
    }
    if (counts.empty()) counts.push_back(estimateRowsWith(target, reader, {}));
    // Words that are searched for together tend to occur together, so only the two rarest count.
    std::ranges::sort(counts);
    matches += counts[0] * (counts.size() > 1 ? counts[1] / std::max({all, counts[1], 1.0}) : 1);
  }
  return matches;
}

}  // namespace bennu
