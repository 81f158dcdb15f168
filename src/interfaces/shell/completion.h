// What the Tab key offers.
#pragma once

#include <bennu/connection.h>

#include <string>
#include <string_view>
#include <vector>

namespace bennu::shell {

struct Completion {
  std::string word;                     // What has been typed of it.
  std::vector<std::string> candidates;  // In order, and in the case of that.
};

// `typed` is the statement or command up to the cursor.
[[nodiscard]] Completion complete(Connection& connection, std::string_view typed);

}  // namespace bennu::shell
