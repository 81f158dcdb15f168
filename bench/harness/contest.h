// Times several engines on the same work. The engines take turns, so that changes in the machine's
// speed affect them all equally.
#pragma once

#include "harness/answer.h"

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

namespace bench {

// The result of one engine's turn at the work. A turn times itself, so that it can exclude its
// set-up.
struct Turn {
  double seconds = 0;
  Answer answer;
};

struct Contender {
  std::string name;
  std::function<Turn(int round)> takeTurn;
};

// Runs one round for each iteration of `state`, and returns each contender's median time in
// seconds. The first round warms the caches, and the median discards it as an outlier. Throws if
// the answers in a round differ. Google Benchmark's own columns show the first contender, and its
// counters show all the medians.
[[nodiscard]] std::vector<double> runContest(benchmark::State& state,
                                             const std::vector<Contender>& contenders);

// Times `work`, which returns the answer.
[[nodiscard]] Turn timeTurn(const std::function<Answer()>& work);

// Runs and times `work` in each iteration of `state`, for a benchmark with only one contender.
void runAlone(benchmark::State& state, const std::function<void()>& work);

}  // namespace bench
