#pragma once

#include <string>
#include <string_view>

#include "base/search/text_matcher.h"

namespace bennu {

// Returns the `words` consecutive words of `text` that show most of the search, as HTML. The
// matches are in <b> elements, and all else is escaped.
[[nodiscard]] std::string snippetOf(std::string_view text, TextMatcher& matcher, std::size_t words);

}  // namespace bennu
