#include "harness/timing.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <thread>

namespace bench {

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

void settle() {
  constexpr std::chrono::milliseconds window{200};
  constexpr std::clock_t idleTicks = CLOCKS_PER_SEC / 100;  // This is a twentieth of the window.
  constexpr double patienceSeconds = 120;

  const Stopwatch waited;
  while (waited.seconds() < patienceSeconds) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(window);
    if (std::clock() - before < idleTicks) return;
  }
  fmt::print(stderr, "Warning: background work still runs after {} s.\n", patienceSeconds);
}

}  // namespace bench
