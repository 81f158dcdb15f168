#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "support/result_text.h"

namespace bennu::test {

// Runs steps in a child process that injects a fault. child/main.cc describes the arguments.
struct FaultyRun {
  std::filesystem::path folder;
  std::string properties;
  std::string fault;
  int call = 0;
  bool countsOpening = false;

  struct Outcome {
    Lines steps;  // The outcome of each step that finished: "ok" or "error N".
    bool hasFaultCome = true;
    bool isWritableAgain = false;
    bool hasThrown = false;  // Whether an exception was thrown outside any step.
    std::string errors;
  };

  // After a simulated power loss, `folder` holds only the data that survived.
  [[nodiscard]] Outcome run(std::span<const std::string> steps) const;
};

// Copies a folder, after deleting `to`.
void copyFolder(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace bennu::test
