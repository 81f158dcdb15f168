#include "base/types/integer_set.h"

#include <algorithm>
#include <bit>

namespace bennu {

bool IntegerSet::suits(IntegerRange range, std::size_t count) {
  constexpr std::uint64_t maxBitsPerValue = 128;
  constexpr std::uint64_t alwaysSmall = std::uint64_t{1} << 15;
  return range.spread() < std::min<std::uint64_t>(count * maxBitsPerValue + alwaysSmall, INT32_MAX);
}

IntegerSet::IntegerSet(const VectorBuffer& values, std::size_t count, IntegerRange range)
    : least_(range.least),
      end_(range.spread() + 1),
      words_(end_ / 32 + 1),
      ranks_(words_.size() + 1) {
  const auto* integers = values.data<std::int64_t>();
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint64_t bit = integers[row] - least_;
    if (!values.isNull(row)) words_[bit / 32] |= 1U << (bit % 32);
  }
  vectorised([words = words_.data(), ranks = ranks_.data(), size = words_.size()] {
    RowIndex members = 0;
    for (std::size_t i = 0; i < size; ++i) ranks[i + 1] = members += std::popcount(words[i]);
  });
}

void IntegerSet::test(std::span<const std::int64_t> values, std::uint8_t* flags) const {
  flagWhere(
      values.size(), flags,
      [data = values.data(), words = words_.data(), least = least_, end = end_](std::size_t i) {
        const std::uint64_t offset = data[i] - least;
        const auto bit = static_cast<std::int32_t>(offset < end ? offset : end);
        return static_cast<std::uint8_t>((words[bit >> 5] >> (bit & 31)) & 1);
      });
}

void IntegerSet::rank(std::span<const std::int64_t> values, RowIndex* ranks) const {
  vectorised([values, ranks, words = words_.data(), before = ranks_.data(), least = least_,
              end = end_, absent = ranks_.back()] {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::uint64_t bit = std::min(values[i] - least, end);
      const std::uint32_t upToBit = words[bit / 32] << (31 - bit % 32);
      const RowIndex rank = before[bit / 32] + std::popcount(upToBit) - 1;
      const RowIndex isMember = 0 - (upToBit >> 31);
      ranks[i] = (rank & isMember) | (absent & ~isMember);
    }
  });
}

IntegerRange rangeOf(const VectorBuffer& values, std::size_t count) {
  const std::span integers(values.data<std::int64_t>(), count);
  if (count > 0 && !values.view().nulls) return rangeOf(integers);
  IntegerRange range{INT64_MAX, INT64_MIN};
  for (std::size_t row = 0; row < count; ++row) {
    if (!values.isNull(row))
      range = {std::min(range.least, integers[row]), std::max(range.greatest, integers[row])};
  }
  return range.least <= range.greatest ? range : IntegerRange();
}

}  // namespace bennu
