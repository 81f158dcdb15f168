#include "harness/suite.h"

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <utility>

namespace bench {

Suite::Suite(Options options) : options_(std::move(options)), data_(options_.data) {}

void Suite::addBody(const std::string& name, int rounds, Body body) {
  const auto guarded = [this, name, body = std::move(body)](benchmark::State& state) {
    try {
      body(state, scoreboard_);
    } catch (const std::exception& error) {
      failures_.push_back(fmt::format("{}: {}", name, error.what()));
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name, guarded)
      ->Iterations(options_.checkOnly ? 1 : rounds)
      ->UseManualTime()
      ->MeasureProcessCPUTime()
      ->Unit(benchmark::kMillisecond);
}

bool Suite::run() {
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks();
  // The benchmarks may own databases, which would otherwise still be open when the process ends.
  benchmark::ClearRegisteredBenchmarks();
  benchmark::Shutdown();

  if (!options_.checkOnly) scoreboard_.print();
  std::fflush(stdout);
  for (const std::string& failure : failures_) fmt::print(stderr, "FAILED {}\n", failure);
  if (!options_.results.empty()) scoreboard_.writeCsv(options_.results);
  return selected > 0 && failures_.empty();
}

}  // namespace bench
