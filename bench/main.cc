// Benchmarks Bennu against other engines and scores the results. The exit status is 1 if a
// benchmark fails or the engines disagree. A missed target is only reported, because times depend
// on the machine.
#include <benchmark/benchmark.h>
#include <bennu/files.h>
#include <fmt/format.h>

#include <csignal>
#include <exception>

#include "buckets/benchmarks.h"
#include "cliffs/benchmarks.h"
#include "data_model/benchmarks.h"
#include "device_tracks/benchmarks.h"
#include "endurance/benchmarks.h"
#include "harness/options.h"
#include "harness/suite.h"
#include "order_history/benchmarks.h"
#include "order_history/spill_probe.h"
#include "order_tiers/archive_probe.h"
#include "order_tiers/benchmarks.h"
#include "pipelines/benchmarks.h"
#include "report_suites/benchmarks.h"
#include "report_suites/web_log.h"
#include "search/benchmarks.h"
#include "transactions/benchmarks.h"
#include "web_metrics/benchmarks.h"
#include "web_metrics/growth_probe.h"
#include "web_metrics/memory_probe.h"
#include "web_metrics/tables.h"

namespace bench {
namespace {

void printHelp() {
  fmt::print("{}\n", usage());
  benchmark::PrintDefaultHelp();
}

void runProbe(const Options& options) {
  if (cliffs::runMemoryProbe(options) || order_history::runSpillProbe(options) ||
      order_tiers::runArchiveProbe(options) || web_metrics::runGrowthProbe(options))
    return;
  web_metrics::runMemoryProbe(options);
}

bool runBenchmarks(const Options& options) {
  Suite suite(options);
  web_metrics::Tables webMetrics(suite.data(), options.rows);
  web_metrics::addRowBenchmarks(suite, webMetrics);
  web_metrics::addWriteBenchmarks(suite, webMetrics);
  web_metrics::addOpenBenchmarks(suite, webMetrics);
  web_metrics::addMemoryBenchmarks(suite, webMetrics);
  web_metrics::addReportBenchmarks(suite, webMetrics);
  web_metrics::addLoadBenchmarks(suite, webMetrics);
  if (options.measuresGrowth) web_metrics::addGrowthBenchmark(suite, webMetrics);
  device_tracks::Tracks tracks(suite.data(), options.rows);
  device_tracks::addBenchmarks(suite, tracks);
  order_history::Orders orders(suite.data(), options.rows / 2);
  order_history::addBenchmarks(suite, orders);
  order_tiers::Sales sales(suite.data(), options.rows);
  order_tiers::addBenchmarks(suite, sales);
  std::vector<std::shared_ptr<void>> reports{report_suites::addBenchmarks(
      suite, report_suites::webLog(suite.data(), options.rows / 2), options.suiteProperties)};
  for (const std::filesystem::path& folder : options.suites)
    reports.push_back(report_suites::addBenchmarks(
        suite, {std::filesystem::canonical(folder).filename(), folder}, options.suiteProperties));
  data_model::addBenchmarks(suite, options.rows);
  search::addBenchmarks(suite, options.rows);
  pipelines::addBenchmarks(suite, options.rows);
  transactions::addBenchmarks(suite, options.rows);
  cliffs::addGrowthBenchmarks(suite, options.rows);
  cliffs::addMemoryBenchmarks(suite, options.rows);
  endurance::addBenchmarks(suite, options.rows, std::chrono::minutes(options.enduranceMinutes));
  if (options.measuresBuckets) buckets::addBenchmarks(suite, options);
  return suite.run();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  // A child process that ends early must cause a reported error, and not kill this process.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    bennu::enableFiles();
    benchmark::Initialize(&argc, argv, bench::printHelp);
    const bench::Options options = bench::parseOptions(argc, argv);
    if (!options.probe.empty()) {
      bench::runProbe(options);
      return 0;
    }
    return bench::runBenchmarks(options) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "bennu_bench: {}\n", error.what());
    return 1;
  }
}
