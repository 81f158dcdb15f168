#pragma once

#include <re2/re2.h>
#include <algorithm>
#include <memory>
#include <span>
#include <string_view>

#include "base/common/text.h"
#include "base/types/parsed_from_text.h"

namespace bennu {

// A compiled regular expression, in RE2's syntax.
class Regex : public ParsedFromText {
 public:
  using Text = std::string_view;

  // Throws IllegalData if the pattern is malformed. With `isLongest`, the longest of the leftmost
  // matches wins.
  explicit Regex(Text pattern, bool isLongest = false);

  [[nodiscard]] bool matchesPart(Text text) const { return RE2::PartialMatch(text, *compiled_); }

  [[nodiscard]] bool matchesAll(Text text) const { return RE2::FullMatch(text, *compiled_); }
  [[nodiscard]] std::size_t groups() const { return compiled_->NumberOfCapturingGroups(); }

  // Finds the first match at or after the byte offset `from`, and fills `parts` with the match and
  // its groups. Returns false if there is no match.
  [[nodiscard]] bool find(Text text, std::size_t from, std::span<Text> parts) const {
    while (compiled_->Match(text, from, text.size(), RE2::UNANCHORED, parts.data(),
                            static_cast<int>(parts.size()))) {
      // RE2 also tries \B between the bytes of a character.
      from = parts[0].data() - text.data();
      if (from == text.size() || text::startsCharacter(text[from])) return true;
      ++from;
    }
    return false;
  }

  // For each match, fills `parts` and calls `visit` with the text since the previous match. Returns
  // the text after the last match.
  template <typename Visit>
  [[nodiscard]] Text forEachMatch(Text text, std::span<Text> parts, const Visit& visit) const {
    if (!text.data()) text = "";
    std::size_t done = 0;
    for (std::size_t from = 0; from <= text.size() && find(text, from, parts);) {
      const auto start = static_cast<std::size_t>(parts[0].data() - text.data());
      visit(text.substr(done, start - done));
      from = done = start + parts[0].size();
      if (parts[0].empty())
        from += std::max<std::size_t>(text::firstCharacters(text.substr(from), 1).size(), 1);
    }
    return text.substr(done);
  }

 private:
  std::shared_ptr<const RE2> compiled_;
};

}  // namespace bennu
