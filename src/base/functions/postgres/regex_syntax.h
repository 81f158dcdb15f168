// Rewrites PostgreSQL's patterns for RE2.
#pragma once

#include <string>
#include <string_view>

namespace bennu::postgres {

struct TranslatedRegex {
  std::string pattern;
  bool hasLazyQuantifier = false;
};

// Throws NotSupported for what RE2 cannot express.
[[nodiscard]] TranslatedRegex inSyntaxOfRe2(std::string_view pattern);

// Returns the regular expression, in PostgreSQL's syntax, for a pattern of SIMILAR TO.
[[nodiscard]] std::string regexOfSimilar(std::string_view pattern, std::string_view escape);

}  // namespace bennu::postgres
