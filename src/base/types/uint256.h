#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "base/common/bytes.h"

namespace bennu {

// An unsigned integer that is wide enough for the product of two 38-digit numbers. The caller must
// keep results within 256 bits.
class UInt256 {
 public:
  explicit UInt256(UInt128 value = 0)
      : words_{static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64), 0, 0} {}

  [[nodiscard]] UInt128 low() const { return (UInt128{words_[1]} << 64) | words_[0]; }

  UInt256& operator+=(const UInt256& other);
  UInt256& operator-=(const UInt256& other);
  UInt256& operator*=(UInt128 factor);
  // Divides in place, and returns the remainder. Requires 0 < divisor < 2^127.
  UInt128 divideBy(UInt128 divisor);

  std::strong_ordering operator<=>(const UInt256& other) const;
  bool operator==(const UInt256& other) const = default;

 private:
  std::array<std::uint64_t, 4> words_;  // The least significant word comes first.
};

}  // namespace bennu
