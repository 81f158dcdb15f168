#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/functions/typed_kernel.h"

namespace bennu {

// A pattern in which % is any run of characters, _ is one, and \ makes the next one ordinary.
class LikePattern : public ParsedFromText {
 public:
  explicit LikePattern(std::string_view pattern);

  // Rewrites a pattern whose escape is `escape`, one character or none, to use the backslash.
  [[nodiscard]] static std::string withStandardEscape(std::string_view pattern,
                                                      std::string_view escape);

  // Whether the pattern matches the whole of `text`.
  [[nodiscard]] bool matches(std::string_view text) const;

  // What every match starts with.
  [[nodiscard]] std::string_view prefix() const;
  // Whether the prefix is the only match.
  [[nodiscard]] bool isLiteral() const { return runs_.size() == 1 && !runs_[0].hasWildcard; }

 private:
  // What lies between two % signs. Each _ is held as a byte that UTF-8 never uses.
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
