#include "base/search/snippet.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace bennu {
namespace {

// An occurrence of a phrase, as a range of tokens.
struct Hit {
  std::size_t first = 0;
  std::size_t end = 0;
  std::size_t phrase = 0;
};

std::vector<Hit> hitsOf(TextMatcher& matcher) {
  const std::span<const Token> tokens = matcher.tokens();
  const auto tokenAt = [&](std::uint32_t position) -> std::size_t {
    return std::ranges::lower_bound(tokens, position, {}, &Token::position) - tokens.begin();
  };
  std::vector<Hit> hits;
  for (std::size_t i = 0; i < matcher.query().phrases.size(); ++i) {
    const TermQuery::Phrase& phrase = matcher.query().phrases[i];
    if (phrase.timesWanted == 0) continue;
    forEachOccurrence(phrase, matcher, [&](std::uint32_t start) {
      hits.push_back({tokenAt(start), tokenAt(start + phrase.words.back().offset) + 1, i});
      return true;
    });
  }
  std::ranges::stable_sort(hits, {}, &Hit::first);
  return hits;
}

// Returns the first token of the window that has the most different phrases, and then the most
// hits. Those hits are in its middle.
std::size_t bestWindow(std::span<const Hit> hits, std::size_t phrases, std::size_t words) {
  std::vector<std::size_t> hitsOfPhrase(phrases);
  std::size_t different = 0;
  std::pair<std::size_t, std::size_t> best;
  std::size_t start = 0;
  for (std::size_t first = 0, end = 0; first < hits.size(); ++first) {
    for (; end < hits.size() && (end == first || hits[end].end <= hits[first].first + words); ++end)
      different += hitsOfPhrase[hits[end].phrase]++ == 0;
    if (const std::pair merit(different, end - first); merit > best) {
      best = merit;
      const std::size_t spare = words - std::min(words, hits[end - 1].end - hits[first].first);
      start = hits[first].first - std::min(hits[first].first, spare / 2);
    }
    different -= --hitsOfPhrase[hits[first].phrase] == 0;
  }
  return start;
}

std::string escapedForHtml(std::string_view text) {
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace

std::string snippetOf(std::string_view text, TextMatcher& matcher, std::size_t words) {
  matcher.read(text);
  const std::span<const Token> tokens = matcher.tokens();
  const std::vector<Hit> hits = hitsOf(matcher);
  words = std::min(words, tokens.size());
  const std::size_t first =
      std::min(bestWindow(hits, matcher.query().phrases.size(), words), tokens.size() - words);
  const std::size_t end = first + words;

  std::string html = first > 0 ? "…" : "";
  std::size_t copied = first > 0 ? tokens[first].begin : 0;
  const auto copyUpTo = [&](std::size_t offset) {
    html += escapedForHtml(text.substr(copied, offset - copied));
    copied = offset;
  };
  for (auto hit = hits.begin(); hit != hits.end() && hit->first < end;) {
    Hit marked = *hit;
    // Hits that overlap or touch get one element.
    for (++hit; hit != hits.end() &&
                (hit->first < marked.end || tokens[hit->first].begin == tokens[marked.end - 1].end);
         ++hit)
      marked.end = std::max(marked.end, hit->end);
    if (marked.end <= first) continue;
    copyUpTo(tokens[std::max(marked.first, first)].begin);
    html += "<b>";
    copyUpTo(tokens[std::min(marked.end, end) - 1].end);
    html += "</b>";
  }
  copyUpTo(end < tokens.size() ? tokens[end - 1].end : text.size());
  return end < tokens.size() ? html + "…" : html;
}

}  // namespace bennu
