// Fuzzes the syntax of searches, the analyzers and snippets. An input is a byte that selects an
// analyzer, a search, a line break, and the text that is searched.
#include <array>
#include <cstdlib>

#include "base/common/text.h"
#include "base/search/snippet.h"
#include "fuzzer.h"

namespace bennu::test {
namespace {

// An index and a snippet both rely on these properties.
void checkTokens(std::span<const Token> tokens, std::string_view searched) {
  const Token* previous = nullptr;
  for (const Token& token : tokens) {
    const bool isSound = !token.term.empty() && token.term.find('\0') == std::string_view::npos &&
                         token.begin < token.end && token.end <= searched.size();
    const bool isInOrder =
        !previous || (previous->position < token.position && previous->end <= token.begin);
    if (!isSound || !isInOrder) std::abort();
    previous = &token;
  }
}

}  // namespace

void tryInput(std::string_view input) {
  constexpr auto analyzers =
      std::to_array<std::string_view>({"standard", "english", "french", "russian"});
  const std::size_t cut = input.find('\n', 1);
  if (cut == std::string_view::npos || !text::isValidUtf8(input)) return;
  const auto choice = static_cast<unsigned char>(input.front());
  if (choice >= 0x80) return;
  const std::string_view searched = input.substr(cut + 1);

  TextMatcher matcher(input.substr(1, cut - 1), analyzers.at(choice % analyzers.size()));
  matcher.read(searched);
  checkTokens(matcher.tokens(), searched);
  (void)isMatch(matcher.query(), matcher);
  if (!text::isValidUtf8(snippetOf(searched, matcher, 1 + choice / analyzers.size()))) std::abort();
}

}  // namespace bennu::test
