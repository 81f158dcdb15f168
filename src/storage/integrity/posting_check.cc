#include "storage/integrity/posting_check.h"

#include <optional>
#include <utility>

#include "storage/search/posting_cursor.h"
#include "storage/search/ranking.h"

namespace bennu {
namespace {

// The next two classes iterate over postings by term, and then by row.

class ExpectedPostings {
 public:
  explicit ExpectedPostings(const ExternalSort& sort) : blocks_(sort, {}) {}

  bool next() {
    if (++index_ < block_.size()) return true;
    if (!blocks_.next()) return false;
    block_.load(blocks_.value());
    index_ = 0;
    return true;
  }
  [[nodiscard]] std::string_view term() const { return postings::parseKey(blocks_.key()).term; }
  [[nodiscard]] Posting posting() { return block_.posting(index_); }

 private:
  ExternalSort::Reader blocks_;
  PostingBlock block_;
  std::size_t index_ = 0;
};

class StoredPostings {
 public:
  explicit StoredPostings(const StoreView& index)
      : terms_(index, "", /*fillsCache=*/false), reader_(index) {}

  bool next() {
    if (cursor_ && cursor_->step()) return true;
    while (terms_.next()) {
      if (cursor_.emplace(reader_, terms_.term()).seek("")) return true;
    }
    return false;
  }
  [[nodiscard]] std::string_view term() const { return terms_.term(); }
  [[nodiscard]] Posting posting() { return cursor_->posting(); }

 private:
  TermCursor terms_;
  ListReader reader_;
  std::optional<PostingCursor> cursor_;
};

}  // namespace

void checkPostings(const CheckContext& context, const Index& index, const ExternalSort& expected) {
  const auto report = [&](std::string_view term, const Posting& posting, std::string_view fault) {
    const bool isWord = index.kind == IndexKind::Fulltext && !term.empty();
    context.report(fmt::format("{} for the row {} {}.",
                               isWord ? fmt::format("The entry {:?}", term) : "An entry",
                               describeKey(context.table, posting.rowKey), fault),
                   "");
  };
  const StoreView view{&index.layout, &context.version.store(index.layout), &context.snapshot};
  ExpectedPostings wanted(expected);
  StoredPostings stored(view);
  PostingTotals totals;
  bool hasWanted = wanted.next();
  for (bool hasStored = stored.next(); hasWanted || hasStored;) {
    const Posting due = hasWanted ? wanted.posting() : Posting();
    const Posting found = hasStored ? stored.posting() : Posting();
    std::strong_ordering order =
        hasWanted ? std::strong_ordering::less : std::strong_ordering::greater;
    if (hasWanted && hasStored)
      order = std::pair(wanted.term(), due.rowKey) <=> std::pair(stored.term(), found.rowKey);
    if (std::is_lt(order)) report(wanted.term(), due, "is missing");
    if (std::is_gt(order)) report(stored.term(), found, "should not be there");
    if (std::is_eq(order) && due != found)
      report(stored.term(), found, "has other positions than the row");
    if (std::is_gteq(order) && stored.term().empty())
      totals = {totals.rows + 1, totals.words + found.length};
    if (std::is_lteq(order)) hasWanted = wanted.next();
    if (std::is_gteq(order)) hasStored = stored.next();
  }

  const KeySpan all;
  const CorpusStatistics corpus = measureCorpus({view, {&all, 1}, context.cancellation}, {});
  if (corpus.rows != totals.rows || corpus.words != totals.words)
    context.report("The counts of its rows and words are wrong.", "");
}

}  // namespace bennu
