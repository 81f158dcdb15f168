#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "support/result_text.h"

namespace bennu::test {

// A run of steps in another process, as child/main.cc describes.
struct FaultyRun {
  std::filesystem::path folder;
  std::string properties;
  std::string fault;
  int call = 0;
  bool countsOpening = false;

  struct Outcome {
    Lines steps;  // "ok" or "error N", for each that ended.
    bool hasFaultCome = true;
    bool isWritableAgain = false;
    bool hasThrown = false;  // Outside any step.
    std::string errors;
  };

  // After a loss of power, `folder` has only what survived that.
  [[nodiscard]] Outcome run(std::span<const std::string> steps) const;
};

// `to` is deleted first.
void copyFolder(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace bennu::test
