#pragma once

#include <string_view>

#include "base/search/analyzer.h"
#include "base/search/term_query.h"

namespace bennu {

// Reads what a user has typed into a search box: words, "phrases", OR, -word and prefix*. Any text
// has a meaning. Throws LimitExceeded if it has too many words.
[[nodiscard]] TermQuery parseSearch(std::string_view text, Analyzer& analyzer);

}  // namespace bennu
