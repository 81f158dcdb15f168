#include "base/types/uint256.h"

#include <algorithm>
#include <ranges>

namespace bennu {

UInt256& UInt256::operator+=(const UInt256& other) {
  UInt128 carry = 0;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    carry += UInt128{words_[i]} + other.words_[i];
    words_[i] = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
  return *this;
}

UInt256& UInt256::operator-=(const UInt256& other) {
  UInt256 negated = other;
  for (std::uint64_t& word : negated.words_) word = ~word;
  negated += UInt256(1);
  return *this += negated;
}

UInt256& UInt256::operator*=(UInt128 factor) {
  std::array<std::uint64_t, 4> product{};
  for (std::size_t shift = 0; shift < 2; ++shift) {
    const auto digit = static_cast<std::uint64_t>(factor >> (64 * shift));
    UInt128 carry = 0;
    for (std::size_t i = 0; i + shift < product.size(); ++i) {
      carry += UInt128{words_[i]} * digit + product[i + shift];
      product[i + shift] = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
  }
  words_ = product;
  return *this;
}

UInt128 UInt256::divideBy(UInt128 divisor) {
  UInt128 remainder = 0;
  for (std::uint64_t& word : std::views::reverse(words_)) {
    if (remainder >> 64 == 0) {
      const UInt128 dividend = (remainder << 64) | word;
      word = static_cast<std::uint64_t>(dividend / divisor);
      remainder = dividend % divisor;
      continue;
    }
    // The remainder has no room to shift in a whole word, so divide one bit at a time.
    for (int bit = 0; bit < 64; ++bit) {
      remainder = (remainder << 1) | (word >> 63);
      word <<= 1;
      if (remainder >= divisor) {
        remainder -= divisor;
        word |= 1;
      }
    }
  }
  return remainder;
}

std::strong_ordering UInt256::operator<=>(const UInt256& other) const {
  return std::lexicographical_compare_three_way(words_.rbegin(), words_.rend(),
                                                other.words_.rbegin(), other.words_.rend());
}

}  // namespace bennu
