// The benchmarks of one run, and the state that they share.
#pragma once

#include "harness/data_directory.h"
#include "harness/options.h"
#include "harness/scoreboard.h"

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

namespace bench {

class Suite {
 public:
  explicit Suite(Options options);

  [[nodiscard]] DataDirectory& data() { return data_; }

  // Adds a benchmark. Benchmarks run in the order in which they are added. The call `measure(state,
  // scoreboard, arguments...)` loads the data that it needs, runs the state's `rounds` iterations
  // and adds its results to the scoreboard. It throws to report a failure.
  template <typename Function, typename... Arguments>
  void add(const std::string& name, int rounds, const Function& measure,
           const Arguments&... arguments) {
    addBody(name, rounds, [measure, arguments...](benchmark::State& state, Scoreboard& scores) {
      measure(state, scores, arguments...);
    });
  }

  // Runs the benchmarks that the filter selects, and reports the results. Returns false if a
  // benchmark failed or none was selected.
  [[nodiscard]] bool run();

 private:
  using Body = std::function<void(benchmark::State&, Scoreboard&)>;

  void addBody(const std::string& name, int rounds, Body body);

  Options options_;
  DataDirectory data_;
  Scoreboard scoreboard_;
  std::vector<std::string> failures_;
};

}  // namespace bench
