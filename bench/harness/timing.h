// Wall-clock time, and ways to keep noise out of it.
#pragma once

#include <chrono>
#include <vector>

namespace bench {

// Runs from its construction.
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

// Waits until this process has stopped using the processor, and so until flushes, compactions and
// other background work have ended. Warns and returns if that takes minutes.
void settle();

}  // namespace bench
