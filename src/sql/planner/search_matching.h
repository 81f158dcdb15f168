// Recognises the conditions that full-text and inverted indexes can answer.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sql/planner/index_matching.h"

namespace bennu {

// Returns a search for each alternative of `term`, which is one unless the term is an OR. Returns
// none unless indexes serve them all.
[[nodiscard]] std::vector<plan::SearchCondition> findSearches(const IndexMatcher& matcher,
                                                              const ExprPtr& term);

// Returns the search that the leading arguments of a call ask for: a text, a search, and perhaps an
// analyzer.
[[nodiscard]] std::optional<plan::SearchCondition> findTextSearch(
    const IndexMatcher& matcher, std::span<const ExprPtr> arguments);

[[nodiscard]] bool isCallOf(const Expr& expression, std::string_view function);

}  // namespace bennu
