// A query's result in a form that every engine can produce.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bench {

// An answer is rows of text, in any order. A date is written as milliseconds since 1970.
using AnswerRow = std::vector<std::string>;
using Answer = std::vector<AnswerRow>;

// Throws std::runtime_error, showing the first difference, unless both answers have the same rows.
// Fractions may differ in the sixth decimal place, because engines round averages differently.
void requireSameAnswer(std::string_view leftName, Answer left, std::string_view rightName,
                       Answer right);

}  // namespace bench
