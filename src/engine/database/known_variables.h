// The variables that SET and SHOW know, under PostgreSQL's names.
#pragma once

#include <bennu/connection.h>
#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

struct KnownVariable {
  std::string_view name;
  std::string_view usual;
  // Returns the value as SHOW gives it, and throws if it is not allowed. It is null for a variable
  // that cannot be set.
  std::string (*normalise)(const KnownVariable& variable, std::string_view value);
  std::string_view description;
  bool isReported = false;  // Whether PostgreSQL's protocol tells the client of each change.
};

[[nodiscard]] std::span<const KnownVariable> knownVariables();

// The name may be in any case. Returns null if there is no such variable.
[[nodiscard]] const KnownVariable* findVariable(std::string_view name);

// These functions read values that have been normalised. The second returns stored names, with
// `user` in place of "$user".
[[nodiscard]] std::chrono::milliseconds durationIn(std::string_view value);
[[nodiscard]] std::vector<std::string> schemasIn(std::string_view searchPath,
                                                 const std::string& user);
[[nodiscard]] Isolation isolationIn(std::string_view value);

[[nodiscard]] std::string nameOfLevel(Isolation level);

}  // namespace bennu
