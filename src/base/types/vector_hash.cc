#include "base/types/vector_hash.h"

#include <algorithm>
#include <bit>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "base/types/decimal_math.h"
#include "base/types/short_text.h"
#include "base/types/vector_loops.h"

namespace bennu {
namespace {

constexpr std::uint64_t nullBits = 0x5BD1'E995'7F4A'7C15;

std::uint64_t mix(std::uint64_t bits) {
  constexpr std::uint64_t multiplier = 0xD6E8'FEB8'6659'FD93;
  bits = (bits ^ (bits >> 32)) * multiplier;
  bits = (bits ^ (bits >> 32)) * multiplier;
  return bits ^ (bits >> 32);
}

std::uint64_t bitsOf(std::int64_t value) { return static_cast<std::uint64_t>(value); }

std::uint64_t bitsOf(double value) {
  return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0);
}

std::uint64_t bitsOf(const Timestamp& value) { return mix(value.seconds) + value.nanos; }

// Hashes the digits, with every factor of ten removed and modulo 2^64, together with the exponent.
// Equal numbers such as 1.5 and 1.50 therefore hash alike.
std::uint64_t bitsOf(const Decimal& value) {
  Int128 digits = value.unscaled();
  if (digits == 0) return 0;
  std::int64_t exponent = -value.scale();
  for (; digits != static_cast<std::int64_t>(digits) && digits % 10 == 0; ++exponent) digits /= 10;
  auto narrow = static_cast<std::int64_t>(digits);
  if (narrow == digits) {
    for (; narrow % 10 == 0; ++exponent) narrow /= 10;
  }
  return mix(narrow) + exponent;
}

std::uint64_t bitsOf(std::string_view value) {
  if (value.size() > shortTextBytes) return hashBytes(value);
  const TextWords words = wordsOf(value);
  return mix(words.head + value.size()) + words.tail;
}

void addIntegers(const Vector& column, std::span<std::uint64_t> hashes) {
  BatchArray<std::int64_t> scratch;
  RowFlags isPresent;
  std::fill_n(isPresent.data(), hashes.size(), 1);
  unflagNulls(column, hashes.size(), isPresent.data());
  vectorised([values = flatValues(column, hashes.size(), scratch), flags = isPresent.data(),
              hash = hashes.data(), count = hashes.size()] {
#pragma omp simd
    for (std::size_t row = 0; row < count; ++row) {
      const std::uint64_t bits = bitsOf(values[row]);
      hash[row] = mix(hash[row] + (flags[row] != 0 ? bits : nullBits) + nullBits);
    }
  });
}

}  // namespace

void hashRows(std::span<const Vector> columns, std::span<std::uint64_t> hashes) {
  std::ranges::fill(hashes, 0);
  for (const Vector& column : columns) {
    if (column.physical == Physical::Int64 && hashes.size() >= fewRows &&
        hashes.size() <= batchRows) {
      addIntegers(column, hashes);
      continue;
    }
    withPhysical(column.physical, [&]<typename T>() {
      for (std::size_t row = 0; row < hashes.size(); ++row) {
        const std::uint64_t bits = column.isNull(row) ? nullBits : bitsOf(column.at<T>(row));
        hashes[row] = mix(hashes[row] + bits + nullBits);
      }
    });
  }
}

}  // namespace bennu
