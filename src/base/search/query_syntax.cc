#include "base/search/query_syntax.h"

#include <array>
#include <map>
#include <utility>

#include "base/common/limits.h"

namespace bennu {
namespace {

// Phones and word processors replace straight quotes, and Chinese keyboards type a wide space.
constexpr auto quoteMarks = std::to_array<std::string_view>({"\"", "“", "”", "„"});
constexpr auto spaceMarks =
    std::to_array<std::string_view>({" ", "\t", "\n", "\r", "\u00A0", "\u202F", "\u3000"});

class SearchParser {
 public:
  SearchParser(std::string_view text, Analyzer& analyzer) : rest_(text), analyzer_(analyzer) {}

  TermQuery parse() {
    while (!rest_.empty()) {
      if (!take(spaceMarks)) readItem();
    }
    endAlternative();
    return std::move(query_);
  }

 private:
  [[nodiscard]] std::size_t sizeOfLeading(std::span<const std::string_view> marks) const {
    const auto found =
        std::ranges::find_if(marks, [&](std::string_view mark) { return rest_.starts_with(mark); });
    return found == marks.end() ? 0 : found->size();
  }

  bool take(std::span<const std::string_view> marks) {
    const std::size_t size = sizeOfLeading(marks);
    rest_.remove_prefix(size);
    return size > 0;
  }

  bool take(std::string_view mark) { return take({&mark, 1}); }

  // Takes the text up to the next quote or, outside quotes, up to the next space.
  std::string_view takeWords(bool isQuoted) {
    const char* start = rest_.data();
    while (!rest_.empty() && sizeOfLeading(quoteMarks) == 0 &&
           (isQuoted || sizeOfLeading(spaceMarks) == 0))
      rest_.remove_prefix(1);
    return {start, rest_.data()};
  }

  void readItem() {
    const bool isExcluded = take("-");
    const bool isQuoted = take(quoteMarks);
    const std::string_view words = takeWords(isQuoted);
    if (isQuoted) take(quoteMarks);
    if (words == "OR" && !isQuoted && !isExcluded) return endAlternative();
    const bool hasStarAfterQuote = isQuoted && take("*");
    const std::span<const Token> tokens = analyzer_.analyze(words);
    if (tokens.empty()) return;
    const bool isPrefix =
        hasStarAfterQuote || words.find('*', tokens.back().end) != std::string_view::npos;
    const std::size_t phrase = addPhrase(tokens, isPrefix);
    (isExcluded ? current_.excluded : current_.wanted).push_back(phrase);
    if (!isExcluded) ++query_.phrases[phrase].timesWanted;
  }

  std::size_t addPhrase(std::span<const Token> tokens, bool endsWithPrefix) {
    wordCount_ += tokens.size();
    if (wordCount_ > limits::searchWords)
      fail(ErrorCode::LimitExceeded, "A search has at most {} words.", limits::searchWords);
    std::vector<TermQuery::Word> words;
    for (const Token& token : tokens) {
      const auto [term, isNew] = terms_.try_emplace(
          {std::string(token.term), endsWithPrefix && &token == &tokens.back()}, terms_.size());
      if (isNew) query_.terms.push_back(term->first);
      words.push_back({term->second, token.position});
    }
    const auto [phrase, isNew] = phrases_.try_emplace(words, phrases_.size());
    if (isNew) query_.phrases.push_back({std::move(words)});
    return phrase->second;
  }

  void endAlternative() {
    if (!current_.wanted.empty() || !current_.excluded.empty())
      query_.alternatives.push_back(std::exchange(current_, {}));
  }

  std::string_view rest_;
  Analyzer& analyzer_;
  TermQuery query_;
  TermQuery::Alternative current_;
  std::map<TermQuery::Term, std::size_t> terms_;
  std::map<std::vector<TermQuery::Word>, std::size_t> phrases_;
  std::size_t wordCount_ = 0;
};

}  // namespace

TermQuery parseSearch(std::string_view text, Analyzer& analyzer) {
  return SearchParser(text, analyzer).parse();
}

}  // namespace bennu
