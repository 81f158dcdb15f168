#pragma once

#include <optional>
#include <vector>

#include "base/search/analyzer.h"
#include "sql/physical/scan_keys_builder.h"
#include "storage/search/term_search.h"

namespace bennu {

// Evaluates what a search looks for and where, with the values of one execution.
class SearchBuilder {
 public:
  // The arguments must outlive the builder.
  SearchBuilder(const plan::Search& search, const RunValues& run)
      : search_(search), run_(run), keys_(search.rows, run) {}

  [[nodiscard]] TermQuery query();
  // Returns the query by which a ranked search scores its rows, or nothing if that is NULL.
  [[nodiscard]] std::optional<TermQuery> scoredQuery();
  [[nodiscard]] std::vector<KeySpan> spans() {
    return spansOf(search_.rows.layout(), keys_.keys());
  }

 private:
  [[nodiscard]] TermQuery parse(std::string_view search);

  const plan::Search& search_;
  const RunValues& run_;
  ScanKeysBuilder keys_;
  std::optional<Analyzer> analyzer_;
};

}  // namespace bennu
