// Tab completion of commands, keywords and names.
#pragma once

#include <bennu/connection.h>

#include <string>
#include <string_view>
#include <vector>

namespace bennu::shell {

struct Completion {
  std::string word;  // The part of the word that has been typed.
  // The completions, sorted. Unquoted ones are in lower case if `word` has a lower-case letter.
  std::vector<std::string> candidates;
};

// Finds the completions of the last word of `typed`, which is the statement or command up to the
// cursor.
[[nodiscard]] Completion complete(Connection& connection, std::string_view typed);

}  // namespace bennu::shell
