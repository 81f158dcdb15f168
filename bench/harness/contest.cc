#include "harness/contest.h"

#include "harness/timing.h"

#include <utility>

namespace bench {

std::vector<double> runContest(benchmark::State& state, const std::vector<Contender>& contenders) {
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; state.KeepRunning(); ++round) {
    const Turn first = contenders.front().takeTurn(round);
    state.SetIterationTime(first.seconds);
    samples.front().push_back(first.seconds);

    state.PauseTiming();
    for (std::size_t index = 1; index < contenders.size(); ++index) {
      const Turn turn = contenders[index].takeTurn(round);
      requireSameAnswer(contenders.front().name, first.answer, contenders[index].name, turn.answer);
      samples[index].push_back(turn.seconds);
    }
    state.ResumeTiming();
  }

  std::vector<double> medians;
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    medians.push_back(median(samples[index]));
    state.counters[contenders[index].name + "_s"] = medians.back();
  }
  return medians;
}

Turn timeTurn(const std::function<Answer()>& work) {
  const Stopwatch stopwatch;
  Answer answer = work();
  return {.seconds = stopwatch.seconds(), .answer = std::move(answer)};
}

void runAlone(benchmark::State& state, const std::function<void()>& work) {
  while (state.KeepRunning()) {
    const Stopwatch stopwatch;
    work();
    state.SetIterationTime(stopwatch.seconds());
  }
}

}  // namespace bench
