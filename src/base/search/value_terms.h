// The terms by which an inverted index lists arrays and JSON documents.
//
// A term is a hash: of an array's element, or of a JSON scalar with the names that lead to it. A
// value that contains another has all of its terms. The reverse need not hold, so rows that are
// found by these terms must be tested again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/search/term_query.h"
#include "base/types/data_type.h"

namespace bennu {

// Returns the terms of an ARRAY, JSON or JSONB value, in ascending order and without duplicates.
[[nodiscard]] std::vector<std::string> termsOfValue(std::string_view value, const DataType& type);

// Returns the query for the rows that have all of `terms`, or any of them.
[[nodiscard]] TermQuery queryForAll(std::vector<std::string> terms);
[[nodiscard]] TermQuery queryForAny(std::vector<std::string> terms);

}  // namespace bennu
