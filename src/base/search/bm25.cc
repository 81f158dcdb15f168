#include "base/search/bm25.h"

#include <cmath>

#include "base/common/bytes.h"

namespace bennu {

std::string CorpusStatistics::encode() const {
  std::string bytes;
  appendVarint(bytes, rows);
  appendVarint(bytes, words);
  for (const std::uint64_t count : rowsWithPhrase) appendVarint(bytes, count);
  return bytes;
}

CorpusStatistics CorpusStatistics::decode(std::string_view bytes) {
  CorpusStatistics corpus{takeVarint(bytes), takeVarint(bytes)};
  while (!bytes.empty()) corpus.rowsWithPhrase.push_back(takeVarint(bytes));
  return corpus;
}

Bm25::Bm25(const TermQuery& query, const CorpusStatistics& corpus) : query_(query) {
  // The inverse document frequency of a phrase that most rows have would be negative.
  constexpr double leastWeight = 1e-6;
  const auto rows = static_cast<double>(corpus.rows);
  if (corpus.words > 0) costOfWord_ = k1 * b * rows / static_cast<double>(corpus.words);
  for (std::size_t i = 0; i < query.phrases.size(); ++i) {
    const auto having =
        static_cast<double>(i < corpus.rowsWithPhrase.size() ? corpus.rowsWithPhrase[i] : 0);
    const double rarity = std::log((rows - having + 0.5) / (having + 0.5));
    weights_.push_back((rarity > 0 ? rarity : leastWeight) *
                       static_cast<double>(query.phrases[i].timesWanted));
  }
}

}  // namespace bennu
