// Ranks the matches of a search by BM25, from the index alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/search/term_search.h"

namespace bennu {

[[nodiscard]] CorpusStatistics measureCorpus(const SearchTarget& target, const TermQuery& query);

struct RankedRow {
  double score = 0;
  std::string key;
};

// Returns the best `count` matches that rank below `after`, which may be null, with the best first.
// Of two equal scores, the lower key ranks higher.
//
// If `bm25` is for the same query, it skips each block whose impacts show that it has nothing
// better than the rows that are already held.
[[nodiscard]] std::vector<RankedRow> findBestRows(const SearchTarget& target,
                                                  const TermQuery& query, const Bm25& bm25,
                                                  std::size_t count, const RankedRow* after);

// Estimates the number of matches, at the cost of a few reads for each term.
[[nodiscard]] double estimateMatches(const SearchTarget& target, const TermQuery& query);

}  // namespace bennu
