#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace bennu {

// A non-zero value overrides the wall clock. Only tests set it.
inline std::atomic<std::int64_t> fakeTimeMillis = 0;

// Returns the wall-clock time in milliseconds since 1970. It may step back, so whatever is stored
// or decides a result uses DatabaseClock instead.
[[nodiscard]] inline std::int64_t wallClockMillis() {
  if (const std::int64_t fake = fakeTimeMillis.load(std::memory_order_relaxed)) return fake;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace bennu
