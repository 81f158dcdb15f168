// Times several engines on the same work, in turns, so that a drifting machine treats them alike.
#pragma once

#include "harness/answer.h"

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

namespace bench {

// One engine's turn at the work. A turn times itself, so that it can leave out its set-up.
struct Turn {
  double seconds = 0;
  Answer answer;
};

struct Contender {
  std::string name;
  std::function<Turn(int round)> takeTurn;
};

// Plays one round for each iteration of `state`, and returns each contender's median seconds. The
// first round warms the caches, and the median drops it. Throws if the answers of a round differ.
// Google Benchmark's own columns show the first contender; its counters show all the medians.
[[nodiscard]] std::vector<double> runContest(benchmark::State& state,
                                             const std::vector<Contender>& contenders);

// Times `work`, which gives the answer.
[[nodiscard]] Turn timeTurn(const std::function<Answer()>& work);

// Runs `work` as each iteration of `state`, for a measure that is no contest.
void runAlone(benchmark::State& state, const std::function<void()>& work);

}  // namespace bench
