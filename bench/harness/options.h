// The command line, apart from Google Benchmark's own flags.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace bench {

struct Options {
  std::int64_t rows = 10'000'000;
  std::filesystem::path data;     // Empty for a temporary directory.
  std::filesystem::path results;  // Empty for no CSV file.
  bool checkOnly = false;
  bool measuresGrowth = false;
  bool measuresEndurance = false;
  std::string probe;  // Set only in the child processes that measure memory.
};

// Throws std::invalid_argument for an unknown flag or a bad value.
[[nodiscard]] Options parseOptions(int argc, char** argv);

[[nodiscard]] std::string usage();

}  // namespace bench
