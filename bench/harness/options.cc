#include "harness/options.h"

#include <CLI/CLI.hpp>

namespace bench {
namespace {

std::unique_ptr<CLI::App> parserFor(Options& options) {
  constexpr std::int64_t minRows = 1'000;
  auto app = std::make_unique<CLI::App>("Runs Bennu beside its peers.", "bennu_bench");
  app->add_option("--rows", options.rows,
                  "The size of the table. The targets are meant for the default")
      ->check(CLI::Range(minRows, INT64_MAX).description(""))
      ->capture_default_str();
  app->add_option("--data", options.data,
                  "Keeps the loaded databases for later runs. Remove one to load it again");
  app->add_option("--results", options.results, "Also writes the final table as CSV");
  app->add_option("--suite", options.suites,
                  "Adds the suite of reports in this folder, such as TPC-H")
      ->check(CLI::ExistingDirectory);
  app->add_option("--suite-properties", options.suiteProperties,
                  "Opens the suites' databases with these properties, such as MemoryLimit=2GB");
  app->add_flag("--check", options.checkOnly,
                "Only checks the answers, with one round of each benchmark");
  app->add_flag("--growth", options.measuresGrowth,
                "Adds growth/, which loads ten times the rows and needs 20 GB of disk");
  app->add_flag("--buckets", options.measuresBuckets,
                "Adds bucket/, which needs the S3 server of make bench-buckets");
  app->add_option("--endurance", options.enduranceMinutes, "Adds a mixed run of this many minutes")
      ->check(CLI::PositiveNumber);
  app->add_option("--probe", options.probe)->group("");
  app->footer(
      "--benchmark_filter=REGEX picks among rows/, writes/, open/, memory/, reports/, loads/, "
      "tracks/, orders/, tiers/, weblog-N/, each suite's name, model/ and endurance/. Those that "
      "compare with DuckDB need duckdb "
      "on PATH.");
  return app;
}

}  // namespace

Options parseOptions(int argc, char** argv) {
  Options options;
  parserFor(options)->parse(argc, argv);
  return options;
}

std::string usage() {
  Options defaults;
  return parserFor(defaults)->help();
}

}  // namespace bench
