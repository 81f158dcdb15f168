// Reads scripts, and drops a leading byte-order mark. A failed read throws std::system_error.
#pragma once

#include <string>

namespace bennu::shell {

struct Script {
  std::string name;  // The name that messages use for the script.
  std::string text;
};

[[nodiscard]] Script readScriptFile(const std::string& path);
[[nodiscard]] Script readStandardInput();

}  // namespace bennu::shell
