// Helpers that measure wall-clock time and keep noise out of the measurements.
#pragma once

#include <chrono>
#include <vector>

namespace bench {

// Measures the time since its construction.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Requires at least one sample.
[[nodiscard]] double median(std::vector<double> samples);

// Waits until this process stops using the processor, which means that flushes, compactions and
// other background work have ended. After two minutes it prints a warning and returns.
void settle();

}  // namespace bench
