#pragma once

#include "support/child_process.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bennu::test {

// Runs the `bennu` program, and waits for it to end.
inline ProcessResult runShell(std::vector<std::string> arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), BENNU_SHELL);
  return ChildProcess(std::move(arguments), input).finish();
}

}  // namespace bennu::test
