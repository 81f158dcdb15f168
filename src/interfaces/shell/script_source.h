// Reads scripts. A byte-order mark is dropped, and a failed read throws std::system_error.
#pragma once

#include <string>

namespace bennu::shell {

struct Script {
  std::string name;  // What messages call it.
  std::string text;
};

[[nodiscard]] Script readScriptFile(const std::string& path);
[[nodiscard]] Script readStandardInput();

}  // namespace bennu::shell
