#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string_view>
#include <vector>

#include "base/search/analyzer.h"
#include "base/search/term_query.h"

namespace bennu {

// Finds the terms of one search in one text after another, without an index. It is a row in the
// sense of term_query.h.
class TextMatcher {
 public:
  TextMatcher(std::string_view search, std::string_view analyzer);

  [[nodiscard]] const TermQuery& query() const { return query_; }

  // The functions below describe the text that was read last.
  void read(std::string_view text);

  [[nodiscard]] std::span<const Token> tokens() const { return tokens_; }
  [[nodiscard]] std::uint32_t length() const { return static_cast<std::uint32_t>(tokens_.size()); }
  [[nodiscard]] std::uint32_t frequency(std::size_t term) const {
    return static_cast<std::uint32_t>(positions_[term].size());
  }
  [[nodiscard]] std::span<const std::uint32_t> positions(std::size_t term) const {
    return positions_[term];
  }

 private:
  Analyzer analyzer_;
  TermQuery query_;
  absl::flat_hash_map<std::string_view, std::size_t> wholeTerms_;
  std::vector<std::size_t> prefixes_;
  std::span<const Token> tokens_;
  std::vector<std::vector<std::uint32_t>> positions_;
};

}  // namespace bennu
