#include "harness/options.h"

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>

namespace bench {
namespace {

constexpr std::int64_t fewestRows = 1'000;

std::int64_t parseRows(std::string_view text) {
  std::int64_t rows = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, rows).ptr != end || rows < fewestRows) {
    throw std::invalid_argument(
        fmt::format("--rows takes a whole number of at least {}, not '{}'.", fewestRows, text));
  }
  return rows;
}

}  // namespace

Options parseOptions(int argc, char** argv) {
  Options options;
  for (int index = 1; index < argc; ++index) {
    const std::string_view argument = argv[index];
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--rows=")) {
      options.rows = parseRows(value);
    } else if (argument.starts_with("--data=")) {
      options.data = value;
    } else if (argument.starts_with("--results=")) {
      options.results = value;
    } else if (argument.starts_with("--probe=")) {
      options.probe = value;
    } else if (argument == "--check") {
      options.checkOnly = true;
    } else if (argument == "--growth") {
      options.measuresGrowth = true;
    } else {
      throw std::invalid_argument(fmt::format("Unknown argument {}.\n{}", argument, usage()));
    }
  }
  return options;
}

std::string_view usage() {
  return R"(bennu_bench [--rows=N] [--data=DIR] [--results=FILE] [--check] [--growth]
            [--benchmark_filter=REGEX]
  --rows=N        the size of the table; the targets are meant for the default, 10000000
  --data=DIR      keeps the loaded databases for later runs; remove one to load it again
  --results=FILE  also writes the final table as CSV
  --check         only checks the answers: one round of each benchmark, and no final table
  --growth        adds growth/, which loads ten times the rows and needs 20 GB of disk
The groups are rows/, writes/, open/, memory/, reports/, loads/, tracks/, orders/, tiers/ and model/.
Those that compare with DuckDB need duckdb on PATH.)";
}

}  // namespace bench
