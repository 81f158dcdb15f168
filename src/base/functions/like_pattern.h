#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/functions/typed_kernel.h"

namespace bennu {

// A compiled LIKE pattern. % matches any sequence of characters, _ matches one character, and a
// backslash escapes a following %, _ or backslash.
class LikePattern : public ParsedFromText {
 public:
  explicit LikePattern(std::string_view pattern);

  // Rewrites a pattern that uses `escape` as its escape character to use the backslash. `escape`
  // must be one character, or empty for no escape character.
  [[nodiscard]] static std::string withStandardEscape(std::string_view pattern,
                                                      std::string_view escape);

  // Returns whether the pattern matches the whole of `text`.
  [[nodiscard]] bool matches(std::string_view text) const;

  // Returns the literal prefix that every matching text starts with.
  [[nodiscard]] std::string_view prefix() const;
  // Returns whether the pattern has no wildcards, so that it matches only its prefix.
  [[nodiscard]] bool isLiteral() const { return runs_.size() == 1 && !runs_[0].hasWildcard; }

 private:
  // A part of the pattern that is delimited by % signs. Each _ is stored as a byte that UTF-8 never
  // uses.
  struct Run {
    std::string bytes;
    bool hasWildcard = false;
  };

  static std::size_t matchAtStart(const Run& run, std::string_view text);
  static bool skipPast(const Run& run, std::string_view& text);
  static bool matchesAtEnd(const Run& run, std::string_view text);

  std::vector<Run> runs_;
};

}  // namespace bennu
