#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "base/search/bm25.h"
#include "storage/codec/buckets.h"
#include "storage/search/term_rows.h"

namespace bennu {

// Says what to search. All that it refers to must outlive the search.
struct SearchTarget {
  const StoreView& index;
  // The spans of the table's stored keys in which rows are wanted. They are disjoint and ascend.
  std::span<const KeySpan> spans;
  const Cancellation& cancellation;
  MemoryBudget* budget = nullptr;  // If set, it is charged for the terms that prefixes stand for.
};

// Returns spans that hold all of `wanted`. They hold nothing else if it fixes some leading key
// columns and no more.
[[nodiscard]] std::vector<KeySpan> spansOf(const RowLayout& table, const ScanKeys& wanted);

// Finds the rows of an index that match a query, in the order of their stored keys. It is a row in
// the sense of term_query.h: the one that it has found last.
class TermSearch {
 public:
  // `query` must outlive the search.
  TermSearch(const SearchTarget& target, const TermQuery& query);

  // Moves to the next match whose key is below `end`, unless that is empty. After it has returned
  // false, a call with a greater `end` goes on.
  bool next(std::string_view end = "");
  [[nodiscard]] bool isAtEnd() const { return spans_.empty(); }

  // The key is valid until the next move.
  [[nodiscard]] std::string_view key() const {
    return lead_ ? lead_->key() : std::string_view(target_);
  }
  [[nodiscard]] std::uint32_t frequency(std::size_t term);
  [[nodiscard]] std::span<const std::uint32_t> positions(std::size_t term);
  [[nodiscard]] double score(const Bm25& bm25);
  // Scores any row, whether or not it matches. The keys must ascend from call to call, and the
  // search must not be moved in any other way.
  [[nodiscard]] double scoreOf(std::string_view rowKey, const Bm25& bm25);

  // Returns a score that no match exceeds from here up to `end`, which it sets. It reads only the
  // headers of blocks.
  [[nodiscard]] double boundScore(const Bm25& bm25, std::string& end);
  // Leaves out the matches below `key`. An empty key ends the search.
  void skipTo(std::string_view key);

 private:
  struct Term {
    TermRows rows;
    // The numbers of the last candidates for which these three were worked out.
    std::uint64_t testedFor = 0;
    std::uint64_t decodedFor = 0;
    bool isPresent = false;
    // Whether a candidate must have it, where there is only one alternative.
    bool isNeeded = false;
    std::vector<std::uint32_t> positions;
    double bound = 0;
  };

  [[nodiscard]] bool isPresent(Term& term);
  [[nodiscard]] double scoreTarget(const Bm25& bm25);
  void leaveMatch();
  // Moves target_ into a span. Returns false if none is left.
  bool enterSpan();
  // These two do the work of next(), for one alternative and for several.
  bool nextOfOne(std::string_view end);
  bool nextOfSeveral(std::string_view end);
  // Returns true if some alternative has all its terms at target_. Otherwise it raises target_, or
  // ends the search.
  bool agreeOnTarget();

  const TermQuery& query_;
  std::span<const KeySpan> spans_;
  const Cancellation& cancellation_;
  std::optional<MemoryReservation> memory_;
  std::deque<ListReader> readers_;
  std::vector<Term> terms_;
  // For each alternative that may still match, the terms that it needs.
  std::vector<std::vector<TermRows*>> required_;
  // Where there is one alternative, the first term that it needs leads, and the others follow it.
  TermRows* lead_ = nullptr;
  bool testsCandidates_ = true;  // Whether a row may have every needed term and still not match.
  bool isOneTerm_ = false;       // Whether the search is for one whole word and nothing else.
  std::string target_;           // No match below this is left.
  bool isOnMatch_ = false;
  std::uint64_t candidate_ = 0;
  std::uint64_t moves_ = 0;
};

}  // namespace bennu
