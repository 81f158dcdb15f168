// Starts the library's threads, and tells when the process has been forked.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>

namespace bennu {

// Starts a thread that has this name, of at most 15 characters, and on which the host's signals are
// blocked. Any thread that it starts inherits both.
[[nodiscard]] std::thread startThread(const char* name, std::function<void()> work);

// Calls `work` on such a thread, waits for it, and rethrows its exception.
void runOnThread(const char* name, const std::function<void()>& work);

// Remembers the process that made it. A child of that process has none of its threads, and must not
// use its files.
class ProcessMark {
 public:
  ProcessMark();
  [[nodiscard]] bool isInherited() const {
    return forks.load(std::memory_order_relaxed) != forksSeen_;
  }

 private:
  static inline std::atomic<std::uint32_t> forks = 0;  // NOLINT(*-avoid-non-const-global-variables)
  std::uint32_t forksSeen_ = forks;
};

}  // namespace bennu
