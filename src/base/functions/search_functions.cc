// The functions of text search, as they work without an index.
#include <memory>
#include <optional>

#include "base/common/error.h"
#include "base/functions/operator_names.h"
#include "base/functions/registry.h"
#include "base/functions/row_accumulator.h"
#include "base/functions/typed_kernel.h"
#include "base/search/bm25.h"
#include "base/search/snippet.h"

namespace bennu {
namespace {

// Keeps the matcher for the last search that a call has seen. A copy starts with none.
class LastSearch {
 public:
  LastSearch() = default;
  LastSearch(const LastSearch& /*other*/) {}
  LastSearch& operator=(const LastSearch&) = delete;
  ~LastSearch() = default;

  TextMatcher& matcherFor(std::string_view search, std::string_view analyzer) {
    if (!matcher_ || search != search_ || analyzer != analyzer_) {
      bm25_.reset();
      matcher_.emplace(search, analyzer);
      search_ = search;
      analyzer_ = analyzer;
    }
    return *matcher_;
  }

  bool matches(std::string_view text, std::string_view search, std::string_view analyzer) {
    TextMatcher& matcher = matcherFor(search, analyzer);
    matcher.read(text);
    return isMatch(matcher.query(), matcher);
  }

  double score(std::string_view text, std::string_view search, std::string_view analyzer,
               std::string_view corpus) {
    TextMatcher& matcher = matcherFor(search, analyzer);
    if (!bm25_ || corpus != corpus_) {
      bm25_.emplace(matcher.query(), CorpusStatistics::decode(corpus));
      corpus_ = corpus;
    }
    matcher.read(text);
    return bm25_->score(matcher, matcher.length());
  }

 private:
  std::string search_;
  std::string analyzer_;
  std::string corpus_;
  std::optional<TextMatcher> matcher_;
  std::optional<Bm25> bm25_;
};

// Computes CorpusStatistics by reading every text.
class CorpusAccumulator final : public RowAccumulator<CorpusAccumulator, CorpusStatistics> {
 private:
  friend RowAccumulator;

  void addRow(std::span<const Vector> arguments, std::size_t row, CorpusStatistics& corpus) {
    if (std::ranges::any_of(arguments, [&](const Vector& each) { return each.isNull(row); }))
      return;
    TextMatcher& matcher = last_.matcherFor(arguments[1].at<std::string_view>(row),
                                            arguments[2].at<std::string_view>(row));
    matcher.read(arguments[0].at<std::string_view>(row));
    ++corpus.rows;
    corpus.words += matcher.length();
    const std::vector<TermQuery::Phrase>& phrases = matcher.query().phrases;
    corpus.rowsWithPhrase.resize(phrases.size());
    for (std::size_t i = 0; i < phrases.size(); ++i)
      corpus.rowsWithPhrase[i] +=
          phrases[i].timesWanted > 0 && frequencyOf(phrases[i], matcher, 1) > 0;
  }

  static void mergeGroup(const CorpusStatistics& part, CorpusStatistics& whole) {
    whole.rows += part.rows;
    whole.words += part.words;
    whole.rowsWithPhrase.resize(std::max(whole.rowsWithPhrase.size(), part.rowsWithPhrase.size()));
    for (std::size_t phrase = 0; phrase < part.rowsWithPhrase.size(); ++phrase)
      whole.rowsWithPhrase[phrase] += part.rowsWithPhrase[phrase];
  }

  static void finishGroup(const CorpusStatistics& corpus, VectorBuffer& out, std::size_t row) {
    out.set(row, std::string_view(corpus.encode()));
  }

  LastSearch last_;
};

void addSnippets(FunctionRegistry& registry) {
  using Text = std::string_view;
  static constexpr std::size_t usualWords = 20;
  const std::string summary =
      "About 20 words of the text around the matches of a search, as HTML with the matches in "
      "`<b>`. An analyzer and a number of words may follow.";
  registry.add(scalar({"SNIPPET", summary}, [last = LastSearch()](Text text, Text search) mutable {
    return snippetOf(text, last.matcherFor(search, Analyzer::standard), usualWords);
  }));
  registry.add(scalar({"SNIPPET", summary},
                      [last = LastSearch()](Text text, Text search, Text analyzer) mutable {
                        return snippetOf(text, last.matcherFor(search, analyzer), usualWords);
                      }));
  registry.add(scalar(
      {"SNIPPET", summary},
      [last = LastSearch()](Text text, Text search, Text analyzer, std::int64_t words) mutable {
        if (words < 1)
          fail(ErrorCode::ArgumentOutOfRange, "A snippet has at least one word, not {}.", words);
        return snippetOf(text, last.matcherFor(search, analyzer), words);
      }));
}

}  // namespace

void addSearchFunctions(FunctionRegistry& registry) {
  using Text = std::string_view;
  const ScalarInfo match{std::string(operators::match),
                         "Whether the text has the words of a search. An analyzer may follow."};
  registry.add(scalar(match, [last = LastSearch()](Text text, Text search) mutable {
    return last.matches(text, search, Analyzer::standard);
  }));
  registry.add(scalar(match, [last = LastSearch()](Text text, Text search, Text analyzer) mutable {
    return last.matches(text, search, analyzer);
  }));
  registry.add(
      scalar({std::string(operators::bm25)},
             [last = LastSearch()](Text text, Text search, Text analyzer, Bytes corpus) mutable {
               return last.score(text, search, analyzer, corpus.bytes);
             }));
  registry.add(AggregateFunction{.name = std::string(operators::corpus),
                                 .argumentCount = 3,
                                 .implement = [](TypeList /*types*/) {
                                   return AggregateImplementation{
                                       TypeId::Varbinary,
                                       [] { return std::make_unique<CorpusAccumulator>(); }};
                                 }});
  addSnippets(registry);
}

}  // namespace bennu
