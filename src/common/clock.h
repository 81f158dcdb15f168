#pragma once

#include <chrono>
#include <cstdint>

namespace bennu {

// The wall clock, in milliseconds since 1970.
[[nodiscard]] inline std::int64_t currentTimeMillis() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace bennu
