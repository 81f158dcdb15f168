#include "base/types/vector_loops.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <utility>

namespace bennu {
namespace {

// Each keep function below processes as many rows as it can from `next` on, advances `next` past
// them, and returns the number of rows that it kept.

std::size_t keepOneByOne(Selection rows, std::size_t& next, const std::uint8_t* flags,
                         RowIndex* out) {
  std::size_t kept = 0;
  for (std::size_t i = std::exchange(next, rows.size()); i < rows.size(); ++i) {
    out[kept] = rows[i];
    kept += flags[i];
  }
  return kept;
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)

// Maps each pattern of eight flags to the positions of its set flags, one position per byte.
constexpr auto positionsOfFlags = [] {
  std::array<std::uint64_t, 256> positions{};
  for (unsigned pattern = 0; pattern < positions.size(); ++pattern) {
    for (unsigned position = 8; position-- > 0;) {
      if ((pattern >> position) & 1) positions[pattern] = (positions[pattern] << 8) | position;
    }
  }
  return positions;
}();

[[BENNU_AVX2]] std::size_t keepByEights(Selection rows, std::size_t& next,
                                        const std::uint8_t* flags, RowIndex* out) {
  std::size_t kept = 0;
  std::size_t first = next;
  for (; first + 32 <= rows.size(); first += 32) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(flags + first));
    const auto mask = static_cast<unsigned>(_mm256_movemask_epi8(_mm256_slli_epi16(bytes, 7)));
    if (mask == 0) continue;
    for (unsigned offset = 0; offset < 32; offset += 8) {
      const unsigned pattern = (mask >> offset) & 0xFF;
      const __m256i positions = _mm256_cvtepu8_epi32(
          _mm_cvtsi64_si128(static_cast<long long>(positionsOfFlags[pattern])));
      const __m256i eight =
          _mm256_loadu_si256(reinterpret_cast<const __m256i*>(rows.data() + first + offset));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + kept),
                          _mm256_permutevar8x32_epi32(eight, positions));
      kept += std::popcount(pattern);
    }
  }
  next = first;
  return kept;
}

[[BENNU_AVX512]] std::size_t keepBySixteens(Selection rows, std::size_t& next,
                                            const std::uint8_t* flags, RowIndex* out) {
  std::size_t kept = 0;
  std::size_t first = next;
  for (; first + 64 <= rows.size(); first += 64) {
    const __m512i bytes = _mm512_loadu_si512(flags + first);
    const std::uint64_t mask = _mm512_test_epi8_mask(bytes, bytes);
    if (mask == 0) continue;
    for (unsigned offset = 0; offset < 64; offset += 16) {
      const auto pattern = static_cast<__mmask16>(mask >> offset);
      const __m512i sixteen = _mm512_loadu_si512(rows.data() + first + offset);
      _mm512_storeu_si512(out + kept, _mm512_maskz_compress_epi32(pattern, sixteen));
      kept += std::popcount(pattern);
    }
  }
  next = first;
  return kept;
}

// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

Selection keepFlagged(Selection rows, const std::uint8_t* flags, RowIndex* out) {
  std::size_t next = 0;
  std::size_t kept = 0;
#ifdef __x86_64__
  if (rows.size() >= fewRows) {
    if (simdLevel() == SimdLevel::Avx512) kept = keepBySixteens(rows, next, flags, out);
    if (simdLevel() == SimdLevel::Avx2) kept = keepByEights(rows, next, flags, out);
  }
#endif
  kept += keepOneByOne(rows, next, flags, out + kept);
  return kept == rows.size() ? rows : Selection(out, kept);
}

void unflagNulls(const Vector& column, std::size_t count, std::uint8_t* flags) {
  if (!column.nulls) return;
  RowFlags scratch;
  const Vector asBytes{.values = column.nulls, .indexes = column.indexes};
  const std::uint8_t* nulls = flatValues(asBytes, count, scratch);
  flagWhere(count, flags, [=](std::size_t row) { return (flags[row] & ~nulls[row]) != 0; });
}

// Plain loads are as fast as the gather instructions, and much faster on processors where the
// microcode mitigation for Downfall has slowed those instructions.
template <typename T>
void gatherValues(const T* values, std::span<const RowIndex> indexes, T* out) {
  if (indexes.data() == allZeroIndexes.data()) {
    std::fill_n(out, indexes.size(), *values);
    return;
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < indexes.size(); ++i) out[i] = values[indexes[i]];
}

template void gatherValues(const std::uint8_t*, std::span<const RowIndex>, std::uint8_t*);
template void gatherValues(const RowIndex*, std::span<const RowIndex>, RowIndex*);
template void gatherValues(const std::int64_t*, std::span<const RowIndex>, std::int64_t*);
template void gatherValues(const double*, std::span<const RowIndex>, double*);

IntegerRange rangeOf(std::span<const std::int64_t> values) {
  return vectorised([data = values.data(), count = values.size()] {
    std::int64_t least = data[0];
    std::int64_t greatest = data[0];
#pragma omp simd reduction(min : least) reduction(max : greatest)
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t value = data[i];
      least = value < least ? value : least;
      greatest = value > greatest ? value : greatest;
    }
    return IntegerRange{least, greatest};
  });
}

// The high and low halves of the values are summed separately, so that each sum fits in 64 bits.
Int128 sumOf(std::span<const std::int64_t> values) {
  return vectorised([data = values.data(), count = values.size()] {
    std::int64_t high = 0;
    std::int64_t low = 0;
#pragma omp simd reduction(+ : high, low)
    for (std::size_t i = 0; i < count; ++i) {
      high += data[i] >> 32;
      low += data[i] & 0xFFFF'FFFF;
    }
    return Int128{high} * (std::int64_t{1} << 32) + low;
  });
}

}  // namespace bennu
