// Compiles a loop once for each instruction set, and chooses among the versions at run time.
#pragma once

#include <cstdint>

namespace bennu {

enum class SimdLevel : std::uint8_t { Portable, Avx2, Avx512 };

// Returns the best level that the processor supports. Setting the environment variable BENNU_SIMD
// to "portable" or "avx2" caps the level.
[[nodiscard]] SimdLevel detectSimdLevel();

[[nodiscard]] inline SimdLevel simdLevel() {
  static const SimdLevel level = detectSimdLevel();
  return level;
}

#ifdef __x86_64__

#define BENNU_AVX2 gnu::target("avx2,popcnt")
#define BENNU_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx2,popcnt")

template <typename Loop>
[[BENNU_AVX2, gnu::flatten]] auto runWithAvx2(Loop loop) {
  return loop();
}

template <typename Loop>
[[BENNU_AVX512, gnu::flatten]] auto runWithAvx512(Loop loop) {
  return loop();
}

#endif

// Calls the lambda `loop`, which is fully inlined into a version for each instruction set. The
// lambda should mark its loop with `#pragma omp simd`. It should also capture by value, so that the
// compiler knows that the loop's stores cannot change its bounds.
template <typename Loop>
auto vectorised(Loop loop) {
#ifdef __x86_64__
  if (simdLevel() == SimdLevel::Avx512) return runWithAvx512(loop);
  if (simdLevel() == SimdLevel::Avx2) return runWithAvx2(loop);
#endif
  return loop();
}

}  // namespace bennu
