#include "base/search/text_matcher.h"

#include "base/search/query_syntax.h"

namespace bennu {

TextMatcher::TextMatcher(std::string_view search, std::string_view analyzer)
    : analyzer_(analyzer), query_(parseSearch(search, analyzer_)), positions_(query_.terms.size()) {
  for (std::size_t i = 0; i < query_.terms.size(); ++i) {
    if (query_.terms[i].isPrefix) {
      prefixes_.push_back(i);
    } else {
      wholeTerms_.emplace(query_.terms[i].text, i);
    }
  }
}

void TextMatcher::read(std::string_view text) {
  for (std::vector<std::uint32_t>& list : positions_) list.clear();
  tokens_ = analyzer_.analyze(text);
  for (const Token& token : tokens_) {
    if (const auto found = wholeTerms_.find(token.term); found != wholeTerms_.end())
      positions_[found->second].push_back(token.position);
    for (const std::size_t prefix : prefixes_) {
      if (token.term.starts_with(query_.terms[prefix].text))
        positions_[prefix].push_back(token.position);
    }
  }
}

}  // namespace bennu
