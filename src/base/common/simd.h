// Compiles a loop once for each instruction set, and picks among them at run time.
#pragma once

#include <cstdint>

namespace bennu {

enum class SimdLevel : std::uint8_t { Portable, Avx2, Avx512 };

// The best that the processor has. BENNU_SIMD=portable or avx2 in the environment lowers it.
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

// Calls `loop`, a lambda that is inlined whole. It should capture by value, so that the compiler
// knows that its stores leave its bounds alone, and mark its loop with `#pragma omp simd`.
template <typename Loop>
auto vectorised(Loop loop) {
#ifdef __x86_64__
  if (simdLevel() == SimdLevel::Avx512) return runWithAvx512(loop);
  if (simdLevel() == SimdLevel::Avx2) return runWithAvx2(loop);
#endif
  return loop();
}

}  // namespace bennu
