// A query's result in a form that every engine can give.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bench {

// Rows of text, in any order. A date is its milliseconds since 1970.
using AnswerRow = std::vector<std::string>;
using Answer = std::vector<AnswerRow>;

// Throws std::runtime_error, showing the first difference, unless both hold the same rows.
// Fractions may differ in the sixth decimal, because engines round averages differently.
void requireSameAnswer(std::string_view leftName, Answer left, std::string_view rightName,
                       Answer right);

}  // namespace bench
