// The Okapi BM25 ranking function, with the constants that SQLite's FTS5 has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/search/term_query.h"

namespace bennu {

// What BM25 must know of all the rows that are searched. A row whose text is NULL does not count.
struct CorpusStatistics {
  std::uint64_t rows = 0;
  std::uint64_t words = 0;
  // For each phrase of the query, the number of rows that have it. It is zero unless the phrase is
  // wanted.
  std::vector<std::uint64_t> rowsWithPhrase;

  // A plan passes the statistics around as a VARBINARY.
  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static CorpusStatistics decode(std::string_view bytes);
};

class Bm25 {
 public:
  // `query` must outlive this object.
  Bm25(const TermQuery& query, const CorpusStatistics& corpus);

  [[nodiscard]] const TermQuery& query() const { return query_; }

  // Returns the factor, below maxSaturation, for a phrase that occurs `frequency` times among
  // `length` words.
  [[nodiscard]] double saturation(std::uint32_t frequency, std::uint32_t length) const {
    return frequency * (k1 + 1) / (frequency + k1 * (1 - b) + costOfWord_ * length);
  }
  static constexpr double maxSaturation = 2.25;

  // Adds up the wanted phrases, given the saturation of each. Greater saturations never give a
  // lower score, even after rounding.
  template <typename SaturationOf>
  [[nodiscard]] double sum(const SaturationOf& saturationOf) const {
    double score = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      if (weights_[i] > 0) score += weights_[i] * saturationOf(query_.phrases[i]);
    }
    return score;
  }

  template <typename Row>
  [[nodiscard]] double score(Row& row, std::uint32_t length) const {
    return sum([&](const TermQuery::Phrase& phrase) {
      return saturation(frequencyOf(phrase, row), length);
    });
  }

 private:
  static constexpr double k1 = 1.2;
  static constexpr double b = 0.75;

  const TermQuery& query_;
  double costOfWord_ = 0;
  std::vector<double> weights_;
};

}  // namespace bennu
