// Parses the command line, apart from Google Benchmark's own flags.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

struct Options {
  std::int64_t rows = 10'000'000;
  std::filesystem::path data;     // If this is empty, a temporary directory is used.
  std::filesystem::path results;  // If this is empty, no CSV file is written.
  std::vector<std::filesystem::path> suites;
  std::string suiteProperties;
  bool checkOnly = false;
  bool measuresGrowth = false;
  bool measuresBuckets = false;
  int enduranceMinutes = 0;
  std::string probe;  // This is set only in the child processes that measure memory.
};

// Throws std::invalid_argument for an unknown flag or a bad value.
[[nodiscard]] Options parseOptions(int argc, char** argv);

[[nodiscard]] std::string usage();

}  // namespace bench
