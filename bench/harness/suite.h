// The benchmarks of one run, and what they share.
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

  // Benchmarks run in the order added. `measure(state, scoreboard, arguments...)` loads what it
  // needs, runs the state's `rounds` iterations and adds its measures. It throws to fail.
  template <typename Function, typename... Arguments>
  void add(const std::string& name, int rounds, Function measure, const Arguments&... arguments) {
    addBody(name, rounds, [=](benchmark::State& state, Scoreboard& scores) {
      measure(state, scores, arguments...);
    });
  }

  // Runs those that the filter selects and reports. False if one failed or none was selected.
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
