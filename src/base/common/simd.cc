#include "base/common/simd.h"

#include <cstdlib>
#include <string_view>

namespace bennu {

SimdLevel detectSimdLevel() {
#ifdef __x86_64__
  const char* variable = std::getenv("BENNU_SIMD");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view limit = variable ? variable : "";
  if (limit == "portable" || !__builtin_cpu_supports("avx2")) return SimdLevel::Portable;
  const bool hasAvx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return hasAvx512 && limit != "avx2" ? SimdLevel::Avx512 : SimdLevel::Avx2;
#else
  return SimdLevel::Portable;
#endif
}

}  // namespace bennu
